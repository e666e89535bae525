FAKE_DRIVER := $(BUILD)/fake/libcuda.so.1 $(BUILD)/fake/libnvidia-ml.so.1
FAKE_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror

.PHONY: fake-driver

fake-driver: $(FAKE_DRIVER) ## Build the fake NVIDIA driver that tests use

# Never sanitized, since programs that aren't load it too.
$(BUILD)/fake/libcuda.so.1: tests/fake/cuda.c
$(BUILD)/fake/libnvidia-ml.so.1: tests/fake/nvml.c
$(FAKE_DRIVER): tests/fake/machine.c tests/fake/machine.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(CC) $(FAKE_FLAGS) -O1 -shared -fPIC -Wl,-soname,$(@F) -o $@ $(filter %.c,$^)

$(BUILD)/unit/probe_test: | $(FAKE_DRIVER)
