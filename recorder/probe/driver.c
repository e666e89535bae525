#include "probe/driver.h"

#include <dlfcn.h>
#include <string.h>

#define CUDA_LIBRARY "libcuda.so.1"
#define NVML_LIBRARY "libnvidia-ml.so.1"
#define LOOK_UP(symbol, ...) *(void **)&driver.symbol = dlsym(library, #symbol);

#define MISMATCH                                                                                   \
    "the NVIDIA driver's libraries do not match its kernel module, as happens after an upgrade; "  \
    "reboot the machine"
#define WITHOUT_COMPAT                                                                             \
    "take CUDA's compat folder out of LD_LIBRARY_PATH, or remove the package cuda-compat"
#define WITHOUT_GPU "install the driver, or use --device host or --build-only"

Driver driver;

static bool is_absent(const char *loader_message) {
    return g_str_has_prefix(loader_message, CUDA_LIBRARY ": cannot open shared object file");
}

bool driver_is_installed(void) {
    void *library = dlopen(CUDA_LIBRARY, RTLD_LAZY);
    if (!library)
        return !is_absent(dlerror());
    LOOK_UP(cuDriverGetVersion, )
    int version = 0;
    return DRIVER(cuDriverGetVersion, &version) != CU_STUB_LIBRARY;
}

bool driver_start_cuda(GError **error) {
    void *library = dlopen(CUDA_LIBRARY, RTLD_LAZY);
    if (!library) {
        const char *why = dlerror();
        if (is_absent(why))
            return fail_machine(error, "no GPU: no NVIDIA driver is installed; " WITHOUT_GPU);
        return fail_machine(error, "cannot load the NVIDIA driver (%s); install it again", why);
    }
    CUDA_FUNCTIONS(LOOK_UP)
    return driver_check(DRIVER(cuInit, 0), "start the NVIDIA driver", error);
}

int driver_start_nvml(void) {
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    if (!library)
        return NVML_LIBRARY_NOT_FOUND;
    NVML_FUNCTIONS(LOOK_UP)
    return DRIVER(nvmlInit_v2, );
}

static bool fail_no_device(GError **error) {
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    if (visible)
        return fail_machine(error,
                            "no GPU: CUDA_VISIBLE_DEVICES=\"%s\" leaves none visible; unset it, or "
                            "name a GPU that `nvidia-smi -L` lists",
                            visible);
    return fail_machine(error, "no GPU: the NVIDIA driver finds none; check `nvidia-smi`, and in a "
                               "container or a job ask for a GPU");
}

/* An upgrade replaces NVML along with CUDA. Where NVML still suits the kernel module, the CUDA
 * library is another copy, and a reboot changes nothing. */
static bool fail_wrong_library(int cuda_code, GError **error) {
    int nvml_code = driver_start_nvml();
    if (cuda_code == CU_COMPAT_NOT_SUPPORTED && nvml_code != NVML_VERSION_MISMATCH)
        return fail_machine(error,
                            "CUDA's forward-compatibility libraries are loaded, and this GPU "
                            "does not support them (CUDA error 804); " WITHOUT_COMPAT);
    if (nvml_code == 0)
        return fail_machine(error, "the " CUDA_LIBRARY " that is loaded is not the installed "
                                   "driver's (CUDA error 803); " WITHOUT_COMPAT);
    return fail_machine(error, MISMATCH);
}

static const char *cuda_remedy(int code) {
    switch (code) {
    case CU_OUT_OF_MEMORY:
    case CU_DEVICE_UNAVAILABLE:
        return "`nvidia-smi` shows what else is using the GPU";
    case CU_SYSTEM_NOT_READY:
        return "start the nvidia-fabricmanager service";
    default:
        return "check `nvidia-smi` and `dmesg`; the machine may need a reboot";
    }
}

bool driver_check(int cuda_code, const char *action, GError **error) {
    switch (cuda_code) {
    case 0:
        return true;
    case DRIVER_LACKS_FUNCTION:
        return fail_machine(error, "cannot %s: the driver is too old; install release 470 or later",
                            action);
    case CU_STUB_LIBRARY:
        return fail_machine(error, "no GPU: " CUDA_LIBRARY " is the toolkit's stub and no driver; "
                                   "take its folder out of LD_LIBRARY_PATH, " WITHOUT_GPU);
    case CU_NO_DEVICE:
        return fail_no_device(error);
    case CU_DRIVER_MISMATCH:
    case CU_COMPAT_NOT_SUPPORTED:
        return fail_wrong_library(cuda_code, error);
    default:
        break;
    }
    const char *text = NULL;
    (void)DRIVER(cuGetErrorString, cuda_code, &text);
    return fail_machine(error, "cannot %s: %s (CUDA error %d); %s", action, text ? text : "failure",
                        cuda_code, cuda_remedy(cuda_code));
}

bool driver_check_nvml(int nvml_code, GError **error) {
    if (nvml_code == NVML_VERSION_MISMATCH)
        return fail_machine(error, MISMATCH);
    if (nvml_code == NVML_GPU_IS_LOST || nvml_code == NVML_RESET_REQUIRED)
        return fail_machine(error, "the GPU is gone, or needs a reset (NVML error %d); %s",
                            nvml_code, cuda_remedy(0));
    return true;
}

const char *driver_nvml_reason(int nvml_code) {
    switch (nvml_code) {
    case NVML_NOT_SUPPORTED:
        return "not supported by this GPU";
    case NVML_NO_PERMISSION:
        return "no permission to read it";
    case NVML_NOT_FOUND:
        return "NVML does not list this GPU";
    case NVML_LIBRARY_NOT_FOUND:
        return NVML_LIBRARY " is not installed";
    case DRIVER_LACKS_FUNCTION:
        return "the driver is too old to report it";
    default:
        return "NVML gave no answer";
    }
}
