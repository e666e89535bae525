# The tuned kernels' tests and benchmark. Both need nvcc and a GPU.
NVCC ?= nvcc
KERNEL_ARCH ?= native
# A Hopper card takes the second target, which has wgmma.
KERNEL_FLAGS := -std=c++17 -O3 -arch=$(KERNEL_ARCH) -gencode arch=compute_90a,code=sm_90a \
	-Werror all-warnings -Xcompiler -Wall,-Wextra
KERNEL_HEADERS := $(wildcard kernels/*.cuh kernels/warp/*.cuh)
KERNEL_BUILD := $(BUILD)/kernels/$(KERNEL_ARCH)
KERNEL_TESTS := $(patsubst tests/kernels/%.cu,$(KERNEL_BUILD)/%,$(wildcard tests/kernels/*_test.cu))

.PHONY: test-kernels bench-kernels

test-kernels: $(KERNEL_TESTS) ## Test the kernels on awkward sizes (needs a GPU)
	@status=0; for test in $^; do echo "$$test"; $$test || status=1; done; exit $$status

bench-kernels: $(KERNEL_BUILD)/bench ## Time the kernels beside CUB and cuBLAS (needs a GPU)
	@$<

$(KERNEL_BUILD)/%_test: tests/kernels/%_test.cu tests/kernels/sizes.cuh $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	@echo "  NVCC $<"
	@$(NVCC) $(KERNEL_FLAGS) -o $@ $<

$(KERNEL_BUILD)/bench: bench/kernels.cu $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	@echo "  NVCC $<"
	@$(NVCC) $(KERNEL_FLAGS) -o $@ $< -lcublas
