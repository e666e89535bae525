/* A fake libcuda.so.1. A CUdevice is an index among the visible GPUs. */
#include "machine.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, STUB = 34, UNAVAILABLE = 46, NO_DEVICE = 100 };
enum { INVALID_DEVICE = 101, MISMATCH = 803, UNKNOWN = 999, MOST_GPUS = 16 };

static int slots[MOST_GPUS], visible = -1;
static unsigned char memory[4096];

/* As in the real driver, the list ends at the first entry that names no GPU. */
static void list_visible(void) {
    const char *variable = getenv("CUDA_VISIBLE_DEVICES");
    char list[FAKE_TEXT], *rest = NULL;
    snprintf(list, sizeof list, "%s", variable ? variable : "0,1,2,3,4,5,6,7");
    FakeGpu gpu;
    visible = 0;
    for (char *entry = strtok_r(list, ",", &rest); entry && visible < MOST_GPUS;
         entry = strtok_r(NULL, ",", &rest)) {
        char *end = NULL;
        int slot = (int)strtol(entry, &end, 10);
        slots[visible] = *end ? fake_slot_of(entry) : slot;
        if (!fake_gpu(slots[visible], &gpu))
            break;
        visible++;
    }
}

static int find(int device, FakeGpu *gpu) {
    if (visible < 0)
        return NOT_INITIALIZED;
    if (fake_fault("gone"))
        return UNKNOWN;
    return device >= 0 && device < visible && fake_gpu(slots[device], gpu) ? 0 : INVALID_DEVICE;
}

/* The real tracer's CUPTI can't work with this driver, so it is loaded only on request. */
static void inject(void) {
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path && fake_number("FAKE_INJECT", "0") ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialize)(void) = library ? dlsym(library, "InitializeInjection") : NULL;
    if (initialize)
        initialize();
}

int cuInit(unsigned flags) {
    if (flags)
        return INVALID_VALUE;
    if (fake_fault("stub"))
        return STUB;
    int refusal = (int)fake_number("FAKE_INIT_ERROR", "0");
    if (refusal)
        return refusal;
    if (fake_fault("mismatch"))
        return MISMATCH;
    list_visible();
    inject();
    return visible && !fake_fault("gone") ? 0 : NO_DEVICE;
}

/* The real one doesn't reach the kernel module, and so can't hang. */
int cuDriverGetVersion(int *version) {
    *version = (int)fake_number("FAKE_CUDA", "13000");
    return strcmp(fake_setting("FAKE_FAULT", "").text, "stub") == 0 ? STUB : 0;
}

int cuGetErrorString(int code, const char **text) {
    *text = code == UNAVAILABLE ? "the fake GPU is busy" : "fake error";
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = visible;
    return visible < 0 ? NOT_INITIALIZED : 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return find(ordinal, &(FakeGpu){0});
}

int cuDeviceGetName(char *name, int size, int device) {
    FakeGpu gpu = {0};
    int code = find(device, &gpu);
    snprintf(name, size, "%s", gpu.name);
    return code;
}

int cuDeviceGetUuid_v2(unsigned char *uuid, int device) {
    FakeGpu gpu = {0};
    int code = find(device, &gpu);
    memcpy(uuid, gpu.uuid, sizeof gpu.uuid);
    return code;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = (size_t)16 << 30;
    return find(device, &(FakeGpu){0});
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    FakeGpu gpu = {0};
    int code = find(device, &gpu);
    const int values[] = {
        [1] = 1024,       [8] = 49152,      [10] = 32,   [12] = 65536,   [13] = 1500000,
        [16] = 40,        [36] = 5000000,   [37] = 256,  [38] = 1 << 22, [39] = 2048,
        [75] = gpu.major, [76] = gpu.minor, [81] = 65536};
    if (attribute < 0 || attribute >= (int)(sizeof values / sizeof *values))
        return INVALID_VALUE;
    *value = values[attribute];
    return code;
}

/* The fake NVML is another library, and learns of this process's context from the variable. */
int cuDevicePrimaryCtxRetain(void **context, int device) {
    if (fake_fault("busy"))
        return UNAVAILABLE;
    *context = memory;
    setenv("FAKE_OWN_CONTEXT", "1", 1);
    return find(device, &(FakeGpu){0});
}

int cuCtxSetCurrent(void *context) {
    return context == memory ? 0 : INVALID_VALUE;
}

int cuMemAlloc_v2(unsigned long long *address, size_t size) {
    *address = (unsigned long long)memory;
    return size <= sizeof memory ? 0 : INVALID_VALUE;
}

int cuMemsetD8_v2(unsigned long long address, unsigned char value, size_t size) {
    memset((void *)address, fake_fault("corrupt") ? ~value : value, size);
    return 0;
}

int cuMemcpyDtoH_v2(void *to, unsigned long long from, size_t size) {
    memcpy(to, (void *)from, size);
    return 0;
}
