/* The tracer's own calls into the driver that loaded it, and who else is calling. */
#ifndef GPUREC_TRACER_DRIVER_H
#define GPUREC_TRACER_DRIVER_H

#include <cuda.h>
#include <pthread.h>
#include <stdbool.h>

/* cuda.h maps some of these names to versioned ones, for the fields and the look-up alike. */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxSetCurrent)                                                                             \
    X(cuCtxSynchronize)                                                                            \
    X(cuGraphChildGraphNodeGetGraph)                                                               \
    X(cuGraphGetNodes)                                                                             \
    X(cuGraphKernelNodeGetParams)                                                                  \
    X(cuGraphMemcpyNodeGetParams)                                                                  \
    X(cuGraphNodeGetType)                                                                          \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuPointerGetAttributes)                                                                      \
    X(cuStreamAddCallback)                                                                         \
    X(cuStreamIsCapturing)                                                                         \
    X(cuStreamSynchronize)

typedef struct {
#define DECLARE(name) __typeof__(name) *(name);
    DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
    /* NULL before the driver of CUDA 12.3. */
    CUresult (*cuFuncGetName)(const char **name, CUfunction function);
    CUresult (*cuKernelGetName)(const char **name, CUkernel kernel);
    /* NULL before that of CUDA 12.4. */
    CUresult (*cuFuncGetParamInfo)(CUfunction function, size_t index, size_t *offset, size_t *size);
    CUresult (*cuKernelGetParamInfo)(CUkernel kernel, size_t index, size_t *offset, size_t *size);
} Driver;

extern Driver driver;

/* True while this thread runs the tracer's code, whose calls are not to be traced. */
extern _Thread_local bool inside_tracer;

/* Fills `driver`. False if a function is missing. */
bool driver_load(void);

/* Whether work given to `stream` now only goes into a graph. */
bool driver_is_capturing(CUstream stream);

/* In a callback: whether the driver's caller is one of NVIDIA's shared libraries. Slow. */
bool driver_called_by_library(void);

/* In a callback: whether the call comes from the executable, through CUDA's runtime or not. Slow.
 */
bool driver_called_by_executable(void);
/* Whether the call comes from a Python package, and not from code in one of the folders that
 * $GPUREC_OWN_CODE has on its lines. Such a package raises its own errors, and its arrays are
 * reported from Python. */
bool driver_called_by_package(void);
/* pthread_create, for a thread that takes none of the program's signals. True on success. */
bool driver_start_thread(pthread_t *thread, void *(*body)(void *), void *argument);

#endif
