#include "memory.h"

#include "capture/buffers.h"
#include "cbid.h"
#include "driver.h"
#include "output.h"

static _Thread_local Launch launch;

static bool read_device(void *to, uintptr_t from, size_t bytes) {
    return driver.cuMemcpyDtoHAsync(to, from, bytes, CU_STREAM_PER_THREAD) == CUDA_SUCCESS &&
           driver.cuStreamSynchronize(CU_STREAM_PER_THREAD) == CUDA_SUCCESS;
}

static void emit(const char *line) {
    Lines lines;
    if (!lines_open(&lines))
        return;
    fputs(line, lines.stream);
    lines_commit(&lines);
}

void memory_start(void) {
    buffers_start(read_device, emit);
}

void memory_finish(void) {
    buffers_release_all();
}

/* The runtime launches a CUkernel where the call's type says CUfunction. */
static bool find_parameter(CUfunction function, size_t index, size_t *offset, size_t *size) {
    return driver.cuFuncGetParamInfo && driver.cuKernelGetParamInfo &&
           (driver.cuFuncGetParamInfo(function, index, offset, size) == CUDA_SUCCESS ||
            driver.cuKernelGetParamInfo((CUkernel)function, index, offset, size) == CUDA_SUCCESS);
}

/* Parameters come one by one, or else packed into a buffer that `extra` names. */
static void launching(const char *name, CUfunction function, void **parameters, void **extra,
                      CUstream stream) {
    launch.kernel = signature_of(name ? name : "unnamed");
    launch.count = 0;
    if (!launch.kernel)
        return;
    const char *packed = NULL;
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed = extra[1];
    size_t offset = 0, size = 0;
    for (int i = 0; (parameters || packed) && find_parameter(function, (size_t)i, &offset, &size);
         i++)
        buffers_note_argument(&launch, i, parameters ? parameters[i] : packed + offset, size);
    if (buffers_stepping() &&
        (driver_is_capturing(stream) || driver.cuCtxSynchronize() != CUDA_SUCCESS))
        launch.count = 0;
    buffers_launching(&launch);
}

static void launched(void) {
    if (launch.kernel && launch.count && buffers_stepping() &&
        driver.cuCtxSynchronize() == CUDA_SUCCESS)
        buffers_launched(&launch);
}

/* The call itself is about to wait for the device. */
static void freeing(CUdeviceptr start) {
    buffers_release(start, buffers_release_due(start) && driver.cuCtxSynchronize() == CUDA_SUCCESS);
}

static void freeing_in_stream(CUdeviceptr start, CUstream stream) {
    buffers_release(start, buffers_release_due(start) && !driver_is_capturing(stream) &&
                               driver.cuStreamSynchronize(stream) == CUDA_SUCCESS);
}

void memory_before(CUpti_CallbackId id, const CUpti_CallbackData *data, CUstream default_stream) {
    const void *params = data->functionParams;
    const char *name = data->symbolName;
    switch (id) {
        ON_PTSZ(cuLaunchKernel,
                launching(name, call->f, call->kernelParams, call->extra, STREAM(call->hStream)))
        ON_PTSZ(cuLaunchKernelEx, launching(name, call->f, call->kernelParams, call->extra,
                                            STREAM(call->config->hStream)))
        ON_PTSZ(cuLaunchCooperativeKernel,
                launching(name, call->f, call->kernelParams, NULL, STREAM(call->hStream)))
        ON(cuMemFree_v2, freeing(call->dptr))
        ON(cuMemFreeHost, freeing((CUdeviceptr)call->p))
        ON(cuMemHostUnregister, freeing((CUdeviceptr)call->p))
        ON_PTSZ(cuMemFreeAsync, freeing_in_stream(call->dptr, STREAM(call->hStream)))
    default:
        break;
    }
}

static void allocated(CUdeviceptr start, size_t bytes, MemoryKind kind) {
    buffers_allocated(start, bytes, 1, bytes, kind, driver_called_by_executable());
}

/* Memory that a graph allocates exists only while the graph runs. */
static void allocated_in_stream(CUdeviceptr start, size_t bytes, CUstream stream) {
    if (!driver_is_capturing(stream))
        allocated(start, bytes, MEMORY_DEVICE);
}

static void synchronized(void) {
    if (buffers_synchronized_due())
        buffers_synchronized();
}

void memory_after(CUpti_CallbackId id, const void *params, CUstream default_stream) {
    switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
        launched();
        break;
    case CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize:
#if CUDA_VERSION >= 13000
    case CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize_v2:
#endif
        synchronized();
        break;
        ON(cuMemAlloc_v2, allocated(*call->dptr, call->bytesize, MEMORY_DEVICE))
        ON(cuMemAllocManaged, allocated(*call->dptr, call->bytesize, MEMORY_MANAGED))
        ON(cuMemAllocHost_v2, allocated((CUdeviceptr)*call->pp, call->bytesize, MEMORY_MAPPED))
        ON(cuMemHostAlloc, allocated((CUdeviceptr)*call->pp, call->bytesize, MEMORY_MAPPED))
        ON(cuMemHostRegister_v2, allocated((CUdeviceptr)call->p, call->bytesize, MEMORY_MAPPED))
        ON(cuMemAllocPitch_v2,
           buffers_allocated(*call->dptr, call->WidthInBytes, call->Height, *call->pPitch,
                             MEMORY_DEVICE, driver_called_by_executable()))
        ON_PTSZ(cuMemAllocAsync,
                allocated_in_stream(*call->dptr, call->bytesize, STREAM(call->hStream)))
        ON_PTSZ(cuMemAllocFromPoolAsync,
                allocated_in_stream(*call->dptr, call->bytesize, STREAM(call->hStream)))
    default:
        break;
    }
}
