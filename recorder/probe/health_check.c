#include "probe/health_check.h"

#include "probe/channel.h"
#include "probe/driver.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 1024, TEST_BYTES = 256, TEST_VALUE = 0x5a };

static bool use_gpu(int index, GError **error) {
    static const char action[] = "use the GPU";
    int device = 0;
    void *context = NULL;
    unsigned long long memory = 0;
    unsigned char copy[TEST_BYTES] = {0};
    if (!driver_start_cuda(error) ||
        !driver_check(DRIVER(cuDeviceGet, &device, index), action, error) ||
        !driver_check(DRIVER(cuDevicePrimaryCtxRetain, &context, device), action, error) ||
        !driver_check(DRIVER(cuCtxSetCurrent, context), action, error) ||
        !driver_check(DRIVER(cuMemAlloc_v2, &memory, sizeof copy), action, error) ||
        !driver_check(DRIVER(cuMemsetD8_v2, memory, TEST_VALUE, sizeof copy), action, error) ||
        !driver_check(DRIVER(cuMemcpyDtoH_v2, copy, memory, sizeof copy), action, error))
        return false;
    for (size_t i = 0; i < sizeof copy; i++)
        if (copy[i] != TEST_VALUE)
            return fail_machine(error, "the GPU returns other data than was written to it; check "
                                       "`nvidia-smi -q -d ECC` and `dmesg`");
    return true;
}

/* Answers once the process has ended, so that the next lesson has the GPU to itself. */
json_t *health_check_answer(const json_t *question, GError **error) {
    char *message =
        mmap(NULL, MESSAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t pid = message == MAP_FAILED ? -1 : fork_dependent();
    if (pid == 0) {
        GError *fault = NULL;
        if (!use_gpu((int)json_integer_value(json_object_get(question, "gpu")), &fault))
            g_strlcpy(message, fault->message, MESSAGE_BYTES);
        _exit(fault != NULL);
    }
    int status = -1;
    if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
        fail_machine(error, "cannot check the GPU: %s", g_strerror(errno));
    else if (status != 0)
        fail_machine(error, "%s",
                     *message ? message : "the NVIDIA driver crashes new processes; check `dmesg`");
    munmap(message, MESSAGE_BYTES);
    return status == 0 ? json_object() : NULL;
}
