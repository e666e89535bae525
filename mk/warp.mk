# The warp API's conformance program on a GPU, for AMD's targets, and under SYCL. `make test` runs
# it on the host back end.
.PHONY: test-warp-cuda test-hip test-sycl

test-kernels: | test-warp-cuda

test-warp-cuda: $(KERNEL_BUILD)/warp_conformance
	@echo $<
	@$< >$<.out
	@diff $<.out tests/warp/conformance.expected

$(KERNEL_BUILD)/warp_conformance: tests/warp/conformance.cu tests/warp/launch.cuh $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	@echo "  NVCC $<"
	@$(NVCC) $(KERNEL_FLAGS) -o $@ $<

test-hip: ## Compile the warp API for a 32-lane and a 64-lane AMD GPU (installs hipcc)
	@tests/warp/test-hip $(BUILD)/hip

test-sycl: ## Run the warp API under SYCL on the CPU (fetches 3.4 GB if there is no icpx)
	@tests/warp/test-sycl $(BUILD)/sycl
