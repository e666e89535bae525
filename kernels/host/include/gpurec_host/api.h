// The runtime API: errors, the device, memory, streams and events.
// Work is done when it is issued, which is one of the orders that streams allow.
#pragma once

#include "device.h"

// clang-format off
#define GPUREC_ERRORS(X)                                                                           \
    X(cudaSuccess, 0, "no error")                                                                  \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                                \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                               \
    X(cudaErrorInitializationError, 3, "initialization error")                                     \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                          \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                    \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                         \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                 \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                    \
    X(cudaErrorInsufficientDriver, 35,                                                             \
      "CUDA driver version is insufficient for CUDA runtime version")                              \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                                \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                       \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                              \
    X(cudaErrorNotReady, 600, "device not ready")                                                  \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                    \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")               \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                        \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                   \
    X(cudaErrorNotSupported, 801, "operation not supported")                                       \
    X(cudaErrorUnknown, 999, "unknown error")
// clang-format on

#define GPUREC_ENUMERATOR(name, code, text) name = (code),
enum cudaError { GPUREC_ERRORS(GPUREC_ENUMERATOR) };
#undef GPUREC_ENUMERATOR
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
using cudaHostFn_t = void (*)(void *data);
using cudaStreamCallback_t = void (*)(cudaStream_t stream, cudaError_t status, void *data);

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeProhibited = 2 };
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
constexpr unsigned cudaStreamDefault = 0, cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2;
constexpr unsigned cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
                   cudaHostAllocWriteCombined = 4, cudaHostRegisterDefault = 0;
constexpr unsigned cudaMemAttachGlobal = 1, cudaMemAttachHost = 2;
constexpr int cudaCpuDeviceId = -1;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

namespace gpurec_host {

enum class Memory { device, managed, pinned };
cudaError_t allocate(const char *name, Memory kind, void **pointer, size_t bytes);
cudaError_t allocate_rows(void **pointer, size_t *pitch, size_t width, size_t height);
cudaError_t describe_device(cudaDeviceProp *properties, int device, int warp_size);
cudaError_t device_attribute(int *value, cudaDeviceAttr attribute, int device, int warp_size);
cudaError_t kernel_attribute(cudaFuncAttribute attribute, int value);

// A __device__ or __constant__ variable, as the symbol calls receive it.
struct Symbol {
    void *address;
    size_t bytes;
    template <class T> Symbol(T &variable) : address((void *)&variable), bytes(sizeof variable) {}
};

} // namespace gpurec_host

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
static inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    return gpurec_host::describe_device(properties, device, GPUREC_WARP_SIZE);
}
static inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    return gpurec_host::device_attribute(value, attribute, device, GPUREC_WARP_SIZE);
}
template <class T> cudaError_t cudaFuncSetAttribute(T *, cudaFuncAttribute attribute, int value) {
    return gpurec_host::kernel_attribute(attribute, value);
}
template <class T> cudaError_t cudaFuncSetCacheConfig(T *, cudaFuncCache) {
    return cudaSuccess; // a preference, which a device may ignore
}

#define GPUREC_ALLOCATOR(name, kind, Hint)                                                         \
    template <class T>                                                                             \
    cudaError_t name(T **pointer, size_t bytes, Hint = {}) /* NOLINT: a type */ {                  \
        return gpurec_host::allocate(#name, gpurec_host::Memory::kind, (void **)pointer, bytes);   \
    }
GPUREC_ALLOCATOR(cudaMalloc, device, decltype(nullptr))
GPUREC_ALLOCATOR(cudaMallocAsync, device, cudaStream_t)
GPUREC_ALLOCATOR(cudaMallocManaged, managed, unsigned)
GPUREC_ALLOCATOR(cudaMallocHost, pinned, unsigned)
GPUREC_ALLOCATOR(cudaHostAlloc, pinned, unsigned)
#undef GPUREC_ALLOCATOR
template <class T>
cudaError_t cudaMallocPitch(T **rows, size_t *pitch, size_t width, size_t height) {
    return gpurec_host::allocate_rows((void **)rows, pitch, width, height);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **device, void *host, unsigned) {
    *device = (T *)host;
    return cudaSuccess;
}
cudaError_t cudaFree(void *pointer);
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void *pointer);
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device, cudaStream_t = {});
cudaError_t cudaMemset(void *to, int value, size_t bytes);
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t = {});
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t = {});
cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t = {});
cudaError_t cudaMemcpyToSymbol(const gpurec_host::Symbol &to, const void *from, size_t bytes,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                               cudaStream_t = {});
cudaError_t cudaMemcpyFromSymbol(void *to, const gpurec_host::Symbol &from, size_t bytes,
                                 size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                 cudaStream_t = {});
#define cudaMemcpyToSymbolAsync cudaMemcpyToSymbol
#define cudaMemcpyFromSymbolAsync cudaMemcpyFromSymbol
cudaError_t cudaGetSymbolAddress(void **address, const gpurec_host::Symbol &symbol);

cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data);

cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags = cudaEventDefault);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t = {});
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
