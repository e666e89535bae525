/* The CUDA driver and NVML, loaded at run time so that gpurec builds and starts without them.
 *
 * In one of the probe's children, call driver_start_cuda or driver_start_nvml, make calls through
 * DRIVER(), and pass their codes to driver_check or driver_check_nvml. Nothing is ever unloaded.
 *
 * Symbols, signatures and numbers are those of cuda.h and nvml.h. A return code of 0 is success. */
#ifndef GPUREC_PROBE_DRIVER_H
#define GPUREC_PROBE_DRIVER_H

#include "base/error.h"

typedef void *NvmlDevice;

typedef struct {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
} NvmlProcess;

/* X(symbol, parameters...) */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, unsigned)                                                                            \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuGetErrorString, int, const char **)                                                        \
    X(cuDeviceGetCount, int *)                                                                     \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDeviceGetUuid_v2, unsigned char *, int)                                                    \
    X(cuDeviceGetAttribute, int *, int, int)                                                       \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                          \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuMemAlloc_v2, unsigned long long *, size_t)                                                 \
    X(cuMemsetD8_v2, unsigned long long, unsigned char, size_t)                                    \
    X(cuMemcpyDtoH_v2, void *, unsigned long long, size_t)

#define NVML_FUNCTIONS(X)                                                                          \
    X(nvmlInit_v2, void)                                                                           \
    X(nvmlSystemGetDriverVersion, char *, unsigned)                                                \
    X(nvmlDeviceGetHandleByUUID, const char *, NvmlDevice *)                                       \
    X(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, NvmlDevice, NvmlDevice *)                      \
    X(nvmlDeviceGetEnforcedPowerLimit, NvmlDevice, unsigned *)                                     \
    X(nvmlDeviceGetClockInfo, NvmlDevice, int, unsigned *)                                         \
    X(nvmlDeviceGetTemperature, NvmlDevice, int, unsigned *)                                       \
    X(nvmlDeviceGetCurrentClocksThrottleReasons, NvmlDevice, unsigned long long *)                 \
    X(nvmlDeviceGetComputeRunningProcesses_v3, NvmlDevice, unsigned *, NvmlProcess *)

enum {
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_DEVICE_UNAVAILABLE = 46,
    CU_NO_DEVICE = 100,
    CU_SYSTEM_NOT_READY = 802,
    CU_DRIVER_MISMATCH = 803,
    CU_COMPAT_NOT_SUPPORTED = 804,
    CU_COMPUTE_MODE = 20,
    CU_COMPUTE_MAJOR = 75,
    CU_COMPUTE_MINOR = 76,
    CU_UUID_BYTES = 16,
};

enum {
    NVML_NOT_SUPPORTED = 3,
    NVML_NO_PERMISSION = 4,
    NVML_NOT_FOUND = 6,
    NVML_INSUFFICIENT_SIZE = 7,
    NVML_LIBRARY_NOT_FOUND = 12,
    NVML_GPU_IS_LOST = 15,
    NVML_RESET_REQUIRED = 16,
    NVML_VERSION_MISMATCH = 18,
    NVML_SM_CLOCK = 1,
    NVML_MEMORY_CLOCK = 2,
    NVML_DIE_SENSOR = 0,
};

enum { DRIVER_LACKS_FUNCTION = -1 };

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define DRIVER_POINTER(symbol, ...) int (*symbol)(__VA_ARGS__);
typedef struct {
    CUDA_FUNCTIONS(DRIVER_POINTER)
    NVML_FUNCTIONS(DRIVER_POINTER)
} Driver;
extern Driver driver;

/* DRIVER(cuInit, 0) calls a function of a library that was started, if it has that function. */
#define DRIVER(symbol, ...) (driver.symbol ? driver.symbol(__VA_ARGS__) : DRIVER_LACKS_FUNCTION)
// NOLINTEND(bugprone-macro-parentheses)

/* Whether there is a libcuda.so.1 other than the toolkit's stub. Touches no GPU. */
bool driver_is_installed(void);

/* Each loads and initializes its library, and may hang. They can run side by side. */
bool driver_start_cuda(GError **error);
int driver_start_nvml(void);

/* True for success. Otherwise an error: "cannot `action`", with the cause and any remedy. */
bool driver_check(int cuda_code, const char *action, GError **error);

/* False where the code means that the driver or the card is broken, not just silent on a field. */
bool driver_check_nvml(int nvml_code, GError **error);

/* Why NVML gave no answer. Never freed. */
const char *driver_nvml_reason(int nvml_code);

#endif
