# One file that runs on RHEL 8 and later: the usual objects and the distribution's static libraries,
# linked against an old glibc. It can't be wholly static, since it loads NVIDIA's driver.
OLDEST_GLIBC := 2.28
# That glibc's files, fetched when first needed.
OLD_SYSROOT := .sysroot/$(shell uname -m)-conda-linux-gnu/sysroot
GLIBC_LIBS := -lm -ldl -lrt -lpthread

.PHONY: portable test-portable

portable: $(BUILD)/portable/gpurec ## Build build/portable/gpurec, which needs only glibc 2.28

$(OLD_SYSROOT): | $(AFTER_SETUP)
	@scripts/setup sysroot

# A binary that is named as GPUREC and is there is used as it is, since that node may be unable to
# build it. `make portable` still brings it up to date.
NAMED_AND_PRESENT := $(if $(filter portable test-portable,$(MAKECMDGOALS)),,$(wildcard $(GPUREC)))
ifneq ($(NAMED_AND_PRESENT),$(BUILD)/portable/gpurec)
# -B and -L put the sysroot's start files and libraries before those of this machine.
$(BUILD)/portable/gpurec: $(BUILD)/obj/recorder/cli/main.o $(BUILD)/librecorder.a \
		$(BUILD)/obj/recorder/portable/newer_glibc.o | $(OLD_SYSROOT)
	@install -D -m 644 -t $(@D)/include $(XXHASH) # for the tracer's own tests on that machine
	@echo "  LD $@"
	@$(CC) $(CFLAGS) --sysroot=$| -B$|/usr/lib64 -L$|/usr/lib64 $(LDFLAGS) -s -o $@ $^ -Wl,-Bstatic \
		$(filter-out $(GLIBC_LIBS),$(shell pkg-config --static --libs $(PACKAGES))) \
		-Wl,-Bdynamic $(GLIBC_LIBS)
	@scripts/check-glibc $(OLDEST_GLIBC) $@
endif

test-portable: portable ## Test it under glibc 2.28, with GCC 8 as the compiler
	@scripts/setup rhel8
	@BUILD=$(BUILD) tests/run tests/portable/*.bats
