# Tests that need no GPU. TESTS="build/unit/probe_test tests/cli/doctor.bats" picks some.
FAKE_DRIVER := $(BUILD)/fake/libcuda.so.1 $(BUILD)/fake/libnvidia-ml.so.1
FAKE_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# As shared libraries, gcc's two runtimes would each have a report path of their own.
SANITIZE_LINK := $(BUILD)/sanitizer_reports.o \
	$(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)
# GLib's own allocator would hide leaks.
SANITIZE_ENV := G_SLICE=always-malloc G_DEBUG=gc-friendly UBSAN_OPTIONS=print_stacktrace=1
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 60
# 0 picks a new seed each time.
FUZZ_SEED ?= 0
# Options for a make within make: every core, unless the caller gave -j.
IN_PARALLEL = --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: test test-programs test-sanitized fake-driver fuzz

test: | $(AFTER_SETUP) ## Run the unit and command-line tests (no GPU needed)
	@$(MAKE) $(IN_PARALLEL) test-programs
	@BUILD=$(BUILD) tests/run $(TESTS)

test-programs: $(BUILD)/gpurec $(UNIT_TESTS) $(FAKE_DRIVER)
	@:

test-sanitized: $(BUILD)/sanitizer_reports.o ## Run them under ASan and UBSan
	@$(SANITIZE_ENV) SANITIZED=1 $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized \
		CFLAGS='$(SANITIZE)' LDFLAGS='$(SANITIZE_LINK)'

$(BUILD)/sanitizer_reports.o: tests/sanitizer_reports.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(CC) $(WARNINGS) -c -o $@ $<

fake-driver: $(FAKE_DRIVER) ## Build the fake NVIDIA driver that tests use

# Never sanitized, since programs that aren't load it too.
$(BUILD)/fake/libcuda.so.1: tests/fake/cuda.c
$(BUILD)/fake/libnvidia-ml.so.1: tests/fake/nvml.c
$(FAKE_DRIVER): tests/fake/machine.c tests/fake/machine.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(CC) $(FAKE_FLAGS) -O1 -shared -fPIC -Wl,-soname,$(@F) -o $@ $(filter %.c,$^)

$(BUILD)/unit/probe_test: | $(FAKE_DRIVER)
$(BUILD)/unit/allocations_test: $(BUILD)/obj/recorder/tracer/capture/allocations.o

fuzz: | $(AFTER_SETUP) ## Fuzz each parser for FUZZ_SECONDS (default 60)
	@$(SANITIZE_ENV) $(MAKE) $(IN_PARALLEL) $(FUZZERS:%=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'

$(BUILD)/%_fuzz: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(UNIT_SUPPORT) $(BUILD)/librecorder.a
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# This build exports the seed, so it follows the format as that changes. The fuzzer adds a bundle's
# first and last line itself.
fuzz-bundle: $(BUILD)/seeds/bundle/every-status
$(BUILD)/seeds/bundle/every-status: tests/fixtures/format-1/every-status/bundle.jsonl.xz \
		$(BUILD)/gpurec
	@rm -rf $(@D).work && mkdir -p $(@D) $(@D).work
	@xz --decompress --stdout $< >$(@D).work/old.jsonl
	@$(BUILD)/gpurec import $(@D).work/old.jsonl --no-transcripts --db $(@D).work/db >/dev/null
	@$(BUILD)/gpurec export --latest --db $(@D).work/db --out $(@D).work/new.jsonl >/dev/null
	@sed '1d;$$d' $(@D).work/new.jsonl >$@
	@rm -r $(@D).work

fuzz-%: $(BUILD)/%_fuzz
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -seed=$(FUZZ_SEED) -timeout=25 \
		-artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) $(dir $(filter-out $<,$^)) \
		>$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "  FUZZ $*: $$(grep -a '^Done' $<.log)"
