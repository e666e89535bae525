// As much of HIP as the conformance program and kernels/warp/hip.cuh use, over the host back end.
// Build with `gpurec host-nvcc -D__HIP__ -I tests/warp`.
//
// It follows AMD's rules, not NVIDIA's: no operation has a mask, each sees the lanes that execute
// it together, a ballot has 64 bits at either wave size, and a lane that is not there reads as 0.
#pragma once

#include <cuda_runtime.h>

inline unsigned long long __ballot(int vote) {
    return __ballot_sync(__activemask(), vote);
}

// The source is added to the start of the caller's group, and wraps only at the end of the wave.
inline unsigned __shfl(unsigned word, int source, int width = warpSize) {
    const auto here = __activemask();
    const gpurec_host::Exchange all =
        gpurec_host::exchange("__shfl", here, word, {__FILE__, __LINE__});
    const int lane = (all.lane / width * width + source) & (warpSize - 1);
    return here >> lane & 1 ? all.values[lane] : 0;
}

#define hipFree cudaFree
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipMalloc cudaMalloc
#define hipMemcpy cudaMemcpy
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipSuccess cudaSuccess

// Whatever of CUDA's the HIP back end reached for would work here, and not on AMD's headers.
#pragma GCC poison __activemask __all_sync __any_sync __ballot_sync __syncwarp
#pragma GCC poison __shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync
