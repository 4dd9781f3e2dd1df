# Targets: fuzz, fuzz-NAME, fuzz-replay and coverage. README.md in this folder describes them.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 300
FUZZ_CORPUS ?= $(BUILD)/corpus
FUZZ_BYTES = 8192
FUZZ_TARGETS = perfetto perfetto-raw trace-events cpuprofile heapprofile tick-log perf folded \
               pprof otlp otlp-protobuf heapsnapshot encodings \
               json-parser source-map wasm budget baseline manifest inspector

# A target starts from testdata/fuzz/NAME, and from the first FUZZ_BYTES of these, unpacked.
SEEDS_perfetto = $(wildcard testdata/*.perfetto) testdata/chrome.pftrace.gz
SEEDS_perfetto-raw = $(SEEDS_perfetto) $(wildcard testdata/fuzz/perfetto/*)
SEEDS_trace-events = testdata/small.json $(wildcard testdata/*.json.gz)
SEEDS_cpuprofile = $(wildcard testdata/*.cpuprofile) testdata/fuzz/stripped.cpuprofile
SEEDS_json-parser = $(SEEDS_trace-events) testdata/node-names.cpuprofile
SEEDS_source-map = testdata/symbols/app.min.js.map
SEEDS_wasm = $(wildcard testdata/symbols/*.wasm)
SEEDS_budget = testdata/fuzz/any.yaml

# Its dictionary is extremes.dict, and the short string literals of these sources.
WORDS_perfetto = lib/runtime
WORDS_trace-events = lib/read/json lib/read/v8 lib/runtime
WORDS_cpuprofile = lib/read/v8 lib/runtime/classify.c lib/runtime/topics.c
WORDS_heapprofile = lib/read/v8
WORDS_heapsnapshot = lib/heap
WORDS_tick-log = lib/read/text/tick_log.c lib/read/v8/code_name.c
WORDS_perf = lib/read/text/perf.c lib/read/v8/code_name.c
WORDS_folded = lib/runtime/classify.c
WORDS_pprof = lib/read/pprof
WORDS_otlp = lib/read/otlp lib/runtime/span_requests.c
WORDS_otlp-protobuf = $(WORDS_otlp)
WORDS_source-map = lib/symbols
WORDS_inspector = lib/record/channel.c lib/record/inspector.c lib/record/sources.c
WORDS_budget = lib/gate lib/select/filter_keys.c
WORDS_baseline = lib/gate lib/model/warning.c
WORDS_manifest = lib/load/recording.c

.PHONY: fuzz fuzz-replay fuzzer coverage $(FUZZ_TARGETS:%=fuzz-%) $(FUZZ_TARGETS:%=fuzz-replay-%)

fuzzer:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) \
	    CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/fuzzer

# The checks of syntax would cost more than the tool if each comparison in them were traced.
$(BUILD)/cli/dev/fuzz/syntax.o: lib/testing/syntax.c $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CPPFLAGS) -O2 -g -c -o $@ $<

$(BUILD)/fuzzer: $(call objects,$(wildcard cli/dev/fuzz/*.c) lib/testing/chunks.c) \
                 $(BUILD)/cli/dev/fuzz/syntax.o \
                 $(filter-out %/main.o,$(CLI_OBJECTS)) $(BUILD)/libtrace.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(DEP_LIBS) $(TEST_LIBS) \
	    -Wl,--wrap=tt_reader_detect,--wrap=tt_read_ahead,--wrap=tt_read_whole_file \
	    -Wl,--wrap=fy_token_get_text

$(BUILD)/seeds/%: fuzzer
	@rm -rf $@ && mkdir -p $@
	@$(foreach seed,$(SEEDS_$*),gzip -dcf $(seed) | head -c $(FUZZ_BYTES) >$@/$(notdir $(seed));)

$(BUILD)/seeds/%.dict: cli/dev/fuzz/extremes.dict $(PRODUCT_SOURCES)
	@mkdir -p $(@D)
	@{ cat $<; cat /dev/null $(filter $(addsuffix %,$(WORDS_$*)),$(PRODUCT_SOURCES)) | grep -v '^#' | \
	    grep -o '"[^"]*"' | tr -d '"' | tr ,* '\n\n' | grep -x '[^\\%]\{2,40\}' | sort -u | \
	    sed 's/.*/"&"/'; } >$@

# An input this small has no call for ten seconds, or for 256 MB at once.
FUZZER = $(BUILD)/fuzz/fuzzer --target=$* -timeout=10 -malloc_limit_mb=256 -close_fd_mask=2 \
         -artifact_prefix=$(BUILD)/fuzz/$*-

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/seeds/% $(BUILD)/seeds/%.dict
	@mkdir -p $(FUZZ_CORPUS)/$*
	$(FUZZER) -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_BYTES) -len_control=100 \
	    -print_final_stats=1 -dict=$<.dict $(FUZZ_FLAGS) $(FUZZ_CORPUS)/$* $< $(wildcard testdata/fuzz/$*)

# A command that failed on every input would test nothing, so each must also pass a healthy one.
HEALTHY_trace-events = testdata/small.json
HEALTHY_perfetto-raw = testdata/fuzz/perfetto/converted.perfetto
HEALTHY_heapsnapshot = testdata/fuzz/heapsnapshot/shop.heapsnapshot
HEALTHY_source-map = testdata/fuzz/source-map/plain.map
HEALTHY_budget = testdata/fuzz/budget/every-key.yaml
HEALTHY_baseline = testdata/fuzz/baseline/three-runs.json
HEALTHY_manifest = testdata/fuzz/manifest/every-key
REPLAY = $(FUZZER) --every-command -timeout=120 $(1) 2>$<.log || { cat $<.log; exit 1; }

fuzz-replay: $(FUZZ_TARGETS:%=fuzz-replay-%)

$(FUZZ_TARGETS:%=fuzz-replay-%): fuzz-replay-%: $(BUILD)/seeds/%
	@$(if $(HEALTHY_$*),$(call REPLAY,--expect-results $(HEALTHY_$*)))
	@$(call REPLAY,$$(find $< $(wildcard testdata/fuzz/$*) -type f))
	@echo "fuzz-replay: $*: $$(grep -c '^Executed' $<.log) inputs"

COVERAGE_FLOOR = 90
WITH_COVERAGE = BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage -fprofile-update=atomic'

# gcov derives some counts from others, and gives a negative one for a branch that a thread was in
# when its process ended. Only lines are judged.
coverage:
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) $(WITH_COVERAGE) check
	$(MAKE) $(WITH_COVERAGE) check-record
	gcovr --gcov-ignore-parse-errors --root . --filter lib/ --exclude lib/testing/ \
	    --exclude '.*_test\.c' --sort-percentage --fail-under-line $(COVERAGE_FLOOR) $(BUILD)/coverage
