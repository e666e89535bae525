/* A fake libnvidia-ml.so.1. A handle is a slot plus one; a GPU's temperature is 40 plus its slot.
 */
#include "machine.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, NO_LIBRARY = 12, LOST = 15 };
enum { INVALID_ARGUMENT = 2, MISMATCH = 18, CLOCK_SM = 1 };

typedef struct {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
} Process;

static int answer(uintptr_t device, const char *field) {
    if (!fake_gpu((int)device - 1, &(FakeGpu){0}))
        return INVALID_ARGUMENT;
    if (fake_fault("gone"))
        return LOST;
    return strstr(fake_setting("FAKE_UNSUPPORTED", "").text, field) ? NOT_SUPPORTED : 0;
}

int nvmlInit_v2(void) {
    return fake_fault("mismatch") ? MISMATCH : fake_fault("no-nvml") ? NO_LIBRARY : 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned size) {
    snprintf(version, size, "%s", fake_setting("FAKE_DRIVER", "580.10.01").text);
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, uintptr_t *device) {
    *device = fake_slot_of(uuid) + 1;
    return *device ? 0 : NOT_FOUND;
}

int nvmlDeviceGetEnforcedPowerLimit(uintptr_t device, unsigned *milliwatts) {
    *milliwatts = 300000;
    return answer(device, "power");
}

int nvmlDeviceGetClockInfo(uintptr_t device, int clock, unsigned *mhz) {
    *mhz = clock == CLOCK_SM ? 1500 : 5000;
    return answer(device, "clocks");
}

int nvmlDeviceGetTemperature(uintptr_t device, int sensor, unsigned *celsius) {
    *celsius = 40 + device - 1;
    return sensor ? INVALID_ARGUMENT : answer(device, "temperature");
}

int nvmlDeviceGetCurrentClocksThrottleReasons(uintptr_t device, unsigned long long *reasons) {
    *reasons = fake_number("FAKE_THROTTLE", "0");
    return answer(device, "throttle");
}

/* The PIDs are not this machine's, as inside a container. */
int nvmlDeviceGetComputeRunningProcesses_v3(uintptr_t device, unsigned *count, Process *list) {
    unsigned room = *count;
    *count = fake_number("FAKE_PROCESSES", "0") + fake_number("FAKE_OWN_CONTEXT", "0");
    if (*count > room)
        return INSUFFICIENT_SIZE;
    for (unsigned i = 0; i < *count; i++)
        list[i] = (Process){.pid = 9000000 + i};
    return answer(device, "processes");
}
