// Streams and events. All work is finished already, so waiting only delivers output and errors.
#include "runtime.h"

using namespace gpurec_host;

struct CUstream_st {};

struct CUevent_st {
    bool timed;
    bool recorded;
    timespec time; // of the host's clock
};

static cudaError_t synchronize(const char *name) {
    Call call(name);
    flush_device_output();
    return call.status();
}

static cudaError_t synchronize(const char *name, cudaEvent_t event) {
    return event ? synchronize(name) : Call(name).fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaDeviceSynchronize() {
    capture_synchronization();
    return synchronize(__func__);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = new CUstream_st;
    return Call(__func__).status();
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    return cudaStreamCreate(stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned, int) {
    return cudaStreamCreate(stream);
}
// CUDA's answer for a device that has no priorities.
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    for (int *priority : {least, greatest})
        if (priority)
            *priority = 0;
    return cudaSuccess;
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (!stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
        return Call(__func__).fail(cudaErrorInvalidResourceHandle);
    delete stream;
    return Call(__func__).status();
}
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return synchronize(__func__);
}
cudaError_t cudaStreamQuery(cudaStream_t) {
    return synchronize(__func__);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t event, unsigned) {
    return synchronize(__func__, event);
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned) {
    callback(stream, synchronize(__func__), data);
    return cudaSuccess;
}
cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t function, void *data) {
    cudaError_t crash = synchronize(__func__);
    if (!crash)
        function(data);
    return crash;
}

cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    *event = new CUevent_st{!(flags & cudaEventDisableTiming), false, {}};
    return Call(__func__).status();
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreate(event, flags);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    Call call(__func__);
    if (!event)
        return call.fail(cudaErrorInvalidResourceHandle);
    delete event;
    return call.status();
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    Call call(__func__);
    if (!event)
        return call.fail(cudaErrorInvalidResourceHandle);
    clock_gettime(CLOCK_MONOTONIC_RAW, &event->time); // stays real while seeds are pinned
    event->recorded = true;
    return call.status();
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return synchronize(__func__, event);
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return synchronize(__func__, event);
}
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    Call call(__func__);
    for (cudaEvent_t event : {start, end})
        if (!event || !event->timed || !event->recorded)
            return call.fail(cudaErrorInvalidResourceHandle);
    *milliseconds = (end->time.tv_sec - start->time.tv_sec) * 1e3 +
                    (end->time.tv_nsec - start->time.tv_nsec) / 1e6;
    return call.status();
}
