# Formatters and linters. clang-tidy, the slow one, looks again only at what has changed.
LINTED = $(shell find $(wildcard .ci bench contrib docs exercises kernels lessons recorder scripts tests) \
	-type f ! -path '*/seeds/*' ! -path '*/fixtures/*' ! -path '*/evidence/*' ! -path '*/.gpurec/*' \
	! -path '* *')
with_shebang = $(shell awk 'FNR == 1 && /^.!.*[\/ ]($(1))$$/ { print FILENAME } { nextfile }' \
	$(LINTED))
LINT_FORMATTED = $(filter %.c %.h %.cpp %.cu %.cuh,$(LINTED))
LINT_SHELL = $(sort $(filter %.sh %.bash %.bats,$(LINTED)) $(call with_shebang,sh|bash))
LINT_PYTHON = $(sort $(filter %.py,$(LINTED)) $(call with_shebang,python3))
LINT_TYPED = $(filter-out tests/%,$(LINT_PYTHON))

CUDA_PREFIX = $(shell NVCC='$(NVCC)' scripts/nvcc-prefix)
CUDA_INCLUDES = $(foreach prefix,$(CUDA_PREFIX), \
	$(wildcard $(addprefix $(prefix)/,include targets/*/include extras/CUPTI/include)))
HAS_CUPTI = $(wildcard $(CUDA_INCLUDES:=/cupti.h))
LINT_TIDY = $(filter-out $(if $(HAS_CUPTI),,recorder/tracer/% tests/tracer/%), \
	$(filter %.c %.cpp,$(LINTED)))
TRACER_FLAGS = $(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_INCLUDES)))
$(BUILD)/tidy/%.c.ok: TIDY_FLAGS = $(filter-out $(WARNINGS),$(C_FLAGS)) $(TIDY_CUDA)
$(BUILD)/tidy/recorder/tracer/%: TIDY_CUDA = $(TRACER_FLAGS)
$(BUILD)/tidy/tests/tracer/%: TIDY_CUDA = $(TRACER_FLAGS)
$(BUILD)/tidy/%.cpp.ok: TIDY_FLAGS = -std=c++17 -Ikernels/host/include -Irecorder

.PHONY: lint lint-format lint-shell lint-python lint-layers format

lint: | $(AFTER_SETUP) ## Check layers, format and style: C, C++, CUDA, shell and Python
	@$(if $(HAS_CUPTI),:,echo "no cupti.h: clang-tidy and the check of calls leave the tracer out")
	@$(MAKE) $(IN_PARALLEL) --silent --keep-going --output-sync lint-format lint-shell lint-python \
		lint-layers $(LINT_TIDY:%=$(BUILD)/tidy/%.ok)
	@echo "lint: clean"

lint-format:
	@clang-format --dry-run --Werror $(LINT_FORMATTED)

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(LINT_SHELL)

# One file at a time, since scripts with no extension are all named __main__.
lint-python:
	@ruff check --quiet $(LINT_PYTHON)
	@ruff format --quiet --diff $(LINT_PYTHON)
	@for file in $(LINT_TYPED); do MYPYPATH=$$(dirname $$file) mypy --strict --no-error-summary $$file || exit; done

# The tracer's objects are no prerequisites, or every run of make would ask nvcc for its headers.
$(BUILD)/obj/recorder/tracer/%.o: C_FLAGS += $(TRACER_FLAGS)
lint-layers: $(OBJECTS) $(patsubst %.c,$(BUILD)/obj/%.o,recorder/cli/main.c \
		$(wildcard recorder/pin/*.c recorder/sentinel/*.c))
	@$(if $(HAS_CUPTI),$(MAKE) --silent $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard recorder/tracer/*.c recorder/tracer/*/*.c)))
	@scripts/check-layers recorder $(BUILD)/obj/recorder

$(BUILD)/tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@clang $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics
	@touch $@

format: ## Format the C, C++, CUDA and Python
	@clang-format -i $(LINT_FORMATTED)
	@ruff format --quiet $(LINT_PYTHON)

-include $(shell find $(BUILD)/tidy -name '*.d' 2>/dev/null)
