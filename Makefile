# `make help` lists the targets. mk/ holds the parts beyond the recorder itself.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
# SQLite for STRICT tables, and PCRE2 for matching in invalid UTF-8. xxHash 0.8.0 has the final
# XXH3 too, but tells pkg-config no version.
LEAST_VERSIONS := glib-2.0>=2.68 jansson>=2.13 sqlite3>=3.37 libpcre2-8>=10.34 zlib>=1.2.11 \
	libxxhash>=0.8.1 stb
PACKAGES := $(foreach package,$(LEAST_VERSIONS),$(firstword $(subst >=, ,$(package))))
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# Lazy, so that `make setup` can install the packages that a later goal asks about.
INCLUDES = -Irecorder -include base/oldest.h \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -ldl
# A stored verdict holds only for the rules that gave it, so their sources name their edition.
RULES := $(sort $(shell find recorder/assess recorder/drift recorder/model -type f) \
	recorder/flows/judge.c recorder/base/pattern.c recorder/base/text.c)
EDITION := $(shell cat $(RULES) | sha256sum | cut -c 1-12)
C_FLAGS = -std=c11 -D_GNU_SOURCE -DRULES_EDITION='"$(EDITION)"' \
	-DGPUREC_VERSION='"$(VERSION)"' $(WARNINGS) $(INCLUDES)

SOURCES := $(filter-out recorder/tracer/% recorder/pin/% recorder/sentinel/% recorder/portable/% \
	recorder/cli/main.c,$(sort $(shell find recorder -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/embedded_files.o
EMBEDDED := $(sort $(shell find db/migrations db/queries reports recorder/tracer kernels/host \
	recorder/pin recorder/sentinel recorder/execute/support recorder/python recorder/flows/fleet/job.sh \
	-type f ! -name '*.md' ! -name '*.pyc' ! -path 'reports/out/*' 2>/dev/null))
# The tracer is compiled on the GPU's machine, which may have no development packages.
XXHASH = $(shell pkg-config --variable=includedir libxxhash)/xxhash.h
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
# Goals that follow `setup` on the command line wait for it, under -j too.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
# What `make setup` fetched, if anything. Lazy as well.
export GPUREC_NVCC ?= $(realpath .toolkit/bin/nvcc)
export NVCC ?= $(or $(GPUREC_NVCC),nvcc)
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: all help setup clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/gpurec ## Build build/gpurec

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

setup: ## Install what is missing (Debian and Ubuntu)
	@scripts/setup $(filter test,$(MAKECMDGOALS))

$(BUILD)/libraries.ok: | $(AFTER_SETUP)
	@pkg-config --print-errors --exists '$(subst >=, >= ,$(LEAST_VERSIONS))' || { \
		echo "A library is missing or too old. Try \`make setup\`, or see docs/install.md." >&2; \
		exit 1; }
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries.ok
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(C_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/recorder/flows/judge.o: $(RULES)

# Rewritten only when the list of files changes.
$(BUILD)/embedded_files.c: FORCE | $(BUILD)/libraries.ok
	@mkdir -p $(@D)
	@scripts/embed $(sort $(EMBEDDED) recorder/tracer/xxhash.h=$(XXHASH)) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/obj/embedded_files.o: $(BUILD)/embedded_files.c $(EMBEDDED) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/librecorder.a: $(OBJECTS)
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/gpurec: $(BUILD)/obj/recorder/cli/main.o $(BUILD)/librecorder.a
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(BUILD)/librecorder.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

clean: ## Remove what was built
	rm -rf $(BUILD) reports/out

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
