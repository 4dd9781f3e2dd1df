# Targets: bench, bench-scale, bench-record, bench-gate. README.md here says which variables
# they take.

BENCH = $(BUILD)/trace-bench
BENCH_SOURCES = $(filter-out %_test.c,$(filter cli/dev/bench/%,$(SOURCES))) \
                lib/testing/simulated_runs.c

.PHONY: bench bench-scale bench-record bench-gate

$(BENCH): $(call objects,$(BENCH_SOURCES)) $(BUILD)/libtrace.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DEP_LIBS)

bench: $(BENCH) $(TOOL)
	@$(BENCH) speed $(TOOL) $(BUILD) $(or $(RUNS),5) $(FILES)

bench-scale: $(BENCH) $(TOOL)
	@$(BENCH) scale $(TOOL) $(BUILD) $(or $(RUNS),1) $(KINDS)

bench-record: $(BENCH) $(TOOL)
	@$(BENCH) record $(TOOL) $(BUILD) $(or $(RUNS),5)

bench-gate: $(BENCH)
	@$(BENCH) gate $(or $(TRIALS),1000) $(ROUNDS)

$(BUILD)/cli/dev/bench/bench_test.run: $(BENCH)
