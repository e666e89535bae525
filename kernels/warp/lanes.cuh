// A thread's place in its warp, for CUDA and HIP, which cut a block into warps alike.
#pragma once

#include "types.cuh"

namespace warp {

// snippet: lanes
// Warps are cut from the block's threads in this order: x fastest, then y, then z.
__device__ inline unsigned thread_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline int lane() {
    return thread_in_block() % size;
}

// This warp's number within its block.
__device__ inline int index() {
    return thread_in_block() / size;
}

// The lanes that this warp was launched with: all of them, except in a block's partial last warp.
__device__ inline Mask members() {
    return first_lanes(blockDim.x * blockDim.y * blockDim.z - index() * size);
}
// end snippet

} // namespace warp
