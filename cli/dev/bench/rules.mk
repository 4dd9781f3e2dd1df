# Targets: bench, bench-scale. FILES, KINDS and RUNS are yours to set; see README.md here.

BENCH = $(BUILD)/trace-bench
BENCH_SOURCES = $(filter-out %_test.c,$(filter cli/dev/bench/%,$(SOURCES)))

.PHONY: bench bench-scale

$(BENCH): $(call objects,$(BENCH_SOURCES)) $(BUILD)/libtrace.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DEP_LIBS)

bench: $(BENCH) $(TOOL)
	@$(BENCH) speed $(TOOL) $(BUILD) $(or $(RUNS),5) $(FILES)

bench-scale: $(BENCH) $(TOOL)
	@$(BENCH) scale $(TOOL) $(BUILD) $(or $(RUNS),1) $(KINDS)

$(BUILD)/cli/dev/bench/bench_test.run: $(BENCH)
