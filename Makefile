# make                  builds build/trace-tool; `make deps` first installs what that needs
# make demo             tries it on a recording
# make check            runs the tests; also check-sanitized, -threads, -browser, -record, -wrangler,
#                       -completions
# make fuzz             also fuzz-replay and coverage: see cli/dev/fuzz/README.md
# make bench            also bench-scale, bench-record and bench-gate: see cli/dev/bench/README.md
# make lint             also lint-scripts, and `make format` to fix the layout
# make golden           rewrites expected outputs; readme-pictures draws the README's again
# make install          also uninstall, dist, deb and static: see cli/dev/package/rules.mk
# make clean
#
# CC, CPPFLAGS, CFLAGS, LDFLAGS, PREFIX and DESTDIR are yours to set. After a cross build, EMULATOR
# is the command that runs its programs. This must work in GNU make 3.81, which macOS has.

VERSION = 0.2.0
# With gcc, optimizing across files takes a twelfth off the time of a server's trace. The objects
# also hold plain code, which the many tests link much sooner.
ACROSS_FILES := $(shell $(CC) -flto=auto -dM -E - </dev/null 2>/dev/null | \
    awk '/__clang__/ {other = 1} END {if (NR && !other) print "-flto=auto -ffat-lto-objects"}')
CFLAGS ?= -O3 -g $(ACROSS_FILES)
BUILD ?= build
PKG_CONFIG ?= pkg-config
# protobuf-c 1.5.2 has only the plugin for protoc.
PROTOC_C ?= $(if $(shell command -v protoc-c 2>/dev/null),protoc-c,protoc)
# libiberty demangles names. Homebrew does not have it, and `make IBERTY=` does without.
IBERTY := $(if $(filter Darwin,$(shell uname)),,-liberty)

# `make deps demo` must install before anything asks for a library, also under -j. So the other
# goals wait for a second run of make. That one is quiet, and uses every processor unless -j is
# given or a goal is `clean`.
ifneq ($(filter deps,$(MAKECMDGOALS)),)

LATER = $(filter-out deps,$(MAKECMDGOALS))
JOBS = $(if $(filter -j% --jobserver% clean,$(MAKEFLAGS) $(LATER)),, \
            -j$(shell getconf _NPROCESSORS_ONLN || echo 2))
.PHONY: deps $(LATER)
deps:
	@CC="$(CC)" PKG_CONFIG="$(PKG_CONFIG)" PROTOC_C="$(PROTOC_C)" IBERTY="$(IBERTY)" sh .ci/deps
	$(if $(LATER),@echo 'Making $(LATER)...')
	$(if $(LATER),@$(MAKE) --no-print-directory $(if $(V),,-s) $(JOBS) $(LATER))
$(LATER): deps
	@:

else

# ISA-L inflates faster than zlib, and is used if it is there. `make ISAL=` does without.
ISAL := $(shell $(PKG_CONFIG) --exists libisal && echo libisal)
PACKAGES = libprotobuf-c jansson libfyaml zlib libzstd libpcre2-8 $(ISAL)
# libunistring has no file for pkg-config, and Homebrew installs it where compilers do not look.
BREW := $(if $(filter Darwin,$(shell uname)),$(shell brew --prefix libunistring 2>/dev/null))
DEP_CFLAGS := $(shell $(PKG_CONFIG) --silence-errors --cflags $(PACKAGES) libxxhash check) \
              $(BREW:%=-I%/include)
DEP_LIBS = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) $(BREW:%=-L%/lib) -lunistring $(IBERTY) \
           -lm -pthread
TEST_LIBS = $(shell $(PKG_CONFIG) --libs check expat)

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wcast-qual -Wundef \
           -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
LANGUAGE = -std=c11 -pthread -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 \
           -DTT_VERSION='"$(VERSION)"' $(if $(ISAL),-DTT_HAVE_ISAL) \
           $(if $(IBERTY),,-DTT_NO_IBERTY) \
           -Ilib -isystem $(BUILD)/generated $(DEP_CFLAGS)
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) -MMD -MP $(CPPFLAGS) $(CFLAGS)

SOURCES := $(sort $(shell find lib cli -name '*.c'))
HEADERS := $(sort $(shell find lib cli -name '*.h'))
PAGE_SCRIPTS := $(wildcard lib/render/svg/*.js)
NODE_SCRIPTS := $(wildcard lib/record/preload/*.js)
SCRIPTS = $(PAGE_SCRIPTS) $(NODE_SCRIPTS)
SHELL_SCRIPTS = $(shell grep -rlE '^.!/.*(/|env ba)sh$$' .ci cli)
TEST_SOURCES = $(filter %_test.c,$(SOURCES))
SUPPORT_SOURCES = $(filter-out %_test.c,$(filter lib/testing/% cli/tests/%,$(SOURCES)))
PRODUCT_SOURCES = $(filter-out $(TEST_SOURCES) $(SUPPORT_SOURCES) cli/dev/%,$(SOURCES))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
GENERATED = $(patsubst proto/%.proto,$(BUILD)/generated/%.pb-c.c,$(wildcard proto/*.proto))
EMBEDDED = $(patsubst %,$(BUILD)/generated/%.inc,$(notdir $(NODE_SCRIPTS)) page_scripts)
LIB_OBJECTS = $(call objects,$(filter lib/%,$(PRODUCT_SOURCES))) $(GENERATED:.c=.o)
CLI_OBJECTS = $(call objects,$(filter cli/%,$(PRODUCT_SOURCES)))
TESTS = $(filter-out $(if $(IBERTY),,%/demangle_test),$(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES)))
TOOL = $(BUILD)/trace-tool

.PHONY: all demo check check-sanitized check-threads check-browser check-record \
        check-wrangler check-completions lint lint-scripts format golden readme-pictures clean libraries
.SECONDARY:
.DELETE_ON_ERROR:

all: $(TOOL)

# Building. A step shows its name, or with V=1 its command, and with -s nothing.

SHOWN = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo 'Making $@';))

libraries:
	@$(PKG_CONFIG) --exists $(PACKAGES) libxxhash || \
	    { echo 'A library is missing: run `make deps`.'; exit 1; }

$(BUILD)/generated/%.pb-c.c: proto/%.proto | libraries
	@mkdir -p $(@D)
	$(SHOWN) $(PROTOC_C) --proto_path=proto --c_out=$(@D) $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(SHOWN) $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# A script's bytes, as the inside of a C array, since C promises only 4,095 characters in a literal.
LIST_BYTES = od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
vpath %.js $(sort $(dir $(NODE_SCRIPTS)))
$(BUILD)/generated/%.js.inc: %.js
	@mkdir -p $(@D)
	$(SHOWN) <$< $(LIST_BYTES) >$@

# An array for each script of the pictures, such as dom_js for dom.js, with a NUL at its end.
$(BUILD)/generated/page_scripts.inc: $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	$(SHOWN) for script in $^; do \
	    echo "static const unsigned char $$(basename $$script .js)_js[] = {"; \
	    <$$script $(LIST_BYTES); echo '0};'; done >$@

$(BUILD)/lib/render/svg/page.o $(BUILD)/lib/record/node.o $(BUILD)/lib/record/workerd/runtime.o: \
    $(EMBEDDED)

# These hold the version.
$(call objects,cli/tool.c cli/tests/usage_test.c lib/record/manifest.c): Makefile

$(BUILD)/lib/%.o: lib/%.c $(GENERATED)
	@mkdir -p $(@D)
	$(SHOWN) $(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/cli/%.o: cli/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(SHOWN) $(CC) -Icli $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/libtrace.a: $(LIB_OBJECTS)
	@rm -f $@
	$(SHOWN) $(AR) rcs $@ $^

$(TOOL): $(CLI_OBJECTS) $(BUILD)/libtrace.a
	$(SHOWN) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DEP_LIBS)

demo: $(TOOL)
	$(TOOL) top -n 10 testdata/workerd.perfetto
	$(TOOL) flamegraph testdata/workerd.perfetto -o flamegraph.svg
	@echo 'Wrote flamegraph.svg: open it in a browser.'

readme-pictures: $(TOOL)
	$(TOOL) flamegraph -q testdata/workers/overlap --by route --route-pattern /authors/:name \
	    --width 1000 --title 'A library Worker, by route' -o man/flamegraph.svg
	$(TOOL) chart -q testdata/workers/overlap --since 70ms --until 174.15ms --width 1000 \
	    --title 'Its first requests' -o man/waterfall.svg

# Testing. Each NAME_test.c is a program, run from this directory. The support code brings its own
# allocator, so the linker never takes base/memory.o from the archive.

$(BUILD)/%_test: $(BUILD)/%_test.o $(call objects,$(SUPPORT_SOURCES)) \
                 $(filter-out %/main.o,$(CLI_OBJECTS)) $(BUILD)/libtrace.a
	$(SHOWN) $(CC) $(CFLAGS) -fno-lto $(LDFLAGS) -o $@ $^ $(DEP_LIBS) $(TEST_LIBS)

# ONLY and SKIP are patterns on the tests' paths.
ONLY = %
check: $(addsuffix .run,$(filter-out $(SKIP),$(filter $(ONLY),$(TESTS))))

RUNNABLE_TOOL = $(if $(EMULATOR),$(BUILD)/emulated/trace-tool,$(TOOL))

$(BUILD)/emulated/trace-tool: $(TOOL)
	@mkdir -p $(@D)
	$(SHOWN) printf '#!/bin/sh\nexec %s "$$@"\n' '$(EMULATOR) $(abspath $<)' >$@ && chmod +x $@

%_test.run: %_test $(RUNNABLE_TOOL)
	@TRACE_TOOL=$(RUNNABLE_TOOL) $(EMULATOR) $<

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
check-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' check

check-threads:
	$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' ONLY=%_threads_test check

# Needs Node.js 18 or later, and `chromium` on the PATH or named by CHROMIUM.
check-browser: $(TOOL)
	TRACE_TOOL=$(TOOL) node --test --test-concurrency=1 \
	    $(filter $(ONLY),$(wildcard cli/tests/browser/*_test.mjs))

# Records real programs, and needs the same. NODES lists the Node.js programs to record.
NODES = node
check-record: $(TOOL) $(BUILD)/workerd/installed
	TRACE_TOOL=$(abspath $(TOOL)) NODES='$(NODES)' \
	    PATH="$(abspath $(BUILD))/workerd/node_modules/.bin:$$PATH" \
	    node --test --test-concurrency=1 $(filter $(ONLY),$(wildcard cli/tests/record/*_test.mjs))

# Runs wrangler dev, which needs Node.js 22 or later, in a network namespace that has only loopback.
check-wrangler: $(TOOL) $(BUILD)/wrangler/installed
	TRACE_TOOL=$(abspath $(TOOL)) NODES=node \
	    PATH="$(abspath $(BUILD))/wrangler/node_modules/.bin:$$PATH" \
	    unshare -rn sh -c 'ip link set lo up && node --test cli/tests/wrangler/wrangler_test.mjs'

# Needs tmux, bash, zsh and fish.
check-completions: $(TOOL)
	sh cli/tests/completions_test $(TOOL)

# Rewrites testdata/golden from the tool's output. Review the diff.
golden: $(BUILD)/cli/tests/golden_test $(TOOL)
	TRACE_TOOL=$(TOOL) WRITE_GOLDEN=1 $<

lint: $(SOURCES:%=$(BUILD)/tidy/%.ok)
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	mandoc -Tlint -Wwarning man/*.[157]
	shellcheck $(SHELL_SCRIPTS)

$(BUILD)/tidy/%.ok: % $(HEADERS) .clang-tidy | $(GENERATED) $(EMBEDDED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -Icli $(LANGUAGE) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

JS_TOOLS = $(BUILD)/js/node_modules/.bin
CHECK_TYPES = $(JS_TOOLS)/tsc --allowJs --checkJs --strict --noEmit --target es2022

$(BUILD)/%/installed: .ci/%/package.json .ci/%/package-lock.json
	@mkdir -p $(@D)
	cp $^ $(@D) && cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

lint-scripts: $(BUILD)/js/installed
	NODE_PATH=$(BUILD)/js/node_modules $(JS_TOOLS)/eslint --config .ci/js/eslint.config.cjs \
	    --max-warnings 0 $(SCRIPTS) cli
	$(CHECK_TYPES) $(PAGE_SCRIPTS)
	$(CHECK_TYPES) --lib es2022 --module node16 --typeRoots $(BUILD)/js/node_modules/@types \
	    --types node $(NODE_SCRIPTS) cli/dev/bench/node_workload.js

format:
	clang-format -i $(SOURCES) $(HEADERS)

clean:
	rm -rf $(BUILD) flamegraph.svg

include $(wildcard cli/dev/*/rules.mk)
-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES))

endif
