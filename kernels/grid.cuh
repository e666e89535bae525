// The arithmetic of covering a problem with blocks.
#pragma once

#include <cstddef>
#include <cuda_runtime.h>

// How many pieces of `piece` elements cover `count` elements.
__host__ __device__ constexpr unsigned ceil_div(size_t count, size_t piece) {
    return static_cast<unsigned>((count + piece - 1) / piece);
}

// This thread's place in a 1D grid. The cast comes first: the product can pass 32 bits.
__device__ inline size_t global_thread() {
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// The number of threads in a 1D grid.
__device__ inline size_t grid_threads() {
    return static_cast<size_t>(gridDim.x) * blockDim.x;
}
