#include "driver.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define QUOTE(name) #name

enum { MAX_FRAMES = 32 };

Driver driver;
_Thread_local bool inside_tracer;

/* Looked up, since the tracer is compiled on machines that have no driver to link against. */
bool driver_load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;
    bool found = true;
#define LOAD(name)                                                                                 \
    driver.name = dlsym(library, QUOTE(name));                                                     \
    found = found && driver.name;
    DRIVER_FUNCTIONS(LOAD)
#undef LOAD
    driver.cuFuncGetName = dlsym(library, "cuFuncGetName");
    driver.cuKernelGetName = dlsym(library, "cuKernelGetName");
    driver.cuFuncGetParamInfo = dlsym(library, "cuFuncGetParamInfo");
    driver.cuKernelGetParamInfo = dlsym(library, "cuKernelGetParamInfo");
    return found;
}

bool driver_is_capturing(CUstream stream) {
    CUstreamCaptureStatus status;
    return driver.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/* The first object on the stack beyond the driver whose name does not match `passed_over`. */
static bool find_caller(const char *passed_over, Dl_info *object) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    bool reached_driver = false;
    for (int i = 0; i < count; i++) {
        if (!dladdr(frames[i], object) || !object->dli_fname)
            continue;
        const char *file = basename(object->dli_fname);
        if (fnmatch("libcuda.so*", file, 0) == 0)
            reached_driver = true;
        else if (reached_driver && fnmatch(passed_over, file, 0) != 0)
            return true;
    }
    return false;
}

bool driver_called_by_library(void) {
    Dl_info caller;
    return find_caller("libcuda.so*", &caller) &&
           fnmatch("lib@(cudart|cublas|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|"
                   "cutensor|nccl|npp|nv)*.so*",
                   basename(caller.dli_fname), FNM_EXTMATCH) == 0;
}

bool driver_called_by_executable(void) {
    Dl_info caller, executable;
    return find_caller("libcudart.so*", &caller) &&
           dladdr((void *)getauxval(AT_PHDR), &executable) &&
           caller.dli_fbase == executable.dli_fbase;
}

static bool lies_in_one_of(const char *path, const char *folders) {
    for (size_t length; *folders; folders += length + (folders[length] == '\n')) {
        length = strcspn(folders, "\n");
        if (strncmp(path, folders, length) == 0)
            return true;
    }
    return false;
}

bool driver_called_by_package(void) {
    const char *own_code = getenv("GPUREC_OWN_CODE");
    Dl_info tracer, caller;
    if (!own_code || !dladdr(&driver, &tracer))
        return false;
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    for (int i = 0; i < count; i++)
        if (dladdr(frames[i], &caller) && caller.dli_fname &&
            caller.dli_fbase != tracer.dli_fbase &&
            fnmatch("lib@(cuda|cudart|cupti)[.-]*", basename(caller.dli_fname), FNM_EXTMATCH) != 0)
            return *caller.dli_fname != '.' && !lies_in_one_of(caller.dli_fname, own_code);
    return true;
}

bool driver_start_thread(pthread_t *thread, void *(*body)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
