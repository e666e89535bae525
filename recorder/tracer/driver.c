#include "driver.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>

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
    return found;
}

bool driver_is_capturing(CUstream stream) {
    CUstreamCaptureStatus status;
    return driver.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool driver_called_by_library(void) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    bool reached_driver = false;
    for (int i = 0; i < count; i++) {
        Dl_info object;
        if (!dladdr(frames[i], &object) || !object.dli_fname)
            continue;
        const char *file = basename(object.dli_fname);
        if (fnmatch("libcuda.so*", file, 0) == 0)
            reached_driver = true;
        else if (reached_driver)
            return fnmatch("lib@(cudart|cublas|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|"
                           "cutensor|nccl|npp|nv)*.so*",
                           file, FNM_EXTMATCH) == 0;
    }
    return false;
}

bool driver_start_thread(pthread_t *thread, void *(*body)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
