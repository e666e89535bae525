// What the two tiled kernels of half_matmul.cuh share: their sizes, their tiles and their copies.
#pragma once

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "check.cuh"

// A block computes a square tile of C. `m` and `n` must be multiples of half_tile, and `k` of
// half_depth.
constexpr int half_tile = 128;
constexpr int half_depth = 64;
constexpr int halves_per_copy = 16 / sizeof(half);

// The number of blocks for a product. Sizes that are not whole tiles end the program.
inline unsigned half_tiles(int m, int n, int k) {
    if (m % half_tile != 0 || n % half_tile != 0 || k % half_depth != 0) {
        std::fprintf(stderr,
                     "FAIL: a half matmul needs m and n to be multiples of %d, and k of %d, "
                     "but they are %d, %d and %d\n",
                     half_tile, half_depth, m, n, k);
        std::exit(EXIT_FAILURE);
    }
    return m / half_tile * (n / half_tile);
}

// Where this block's tile begins in a C of `n` columns. Blocks take the tiles row by row.
__device__ inline size_t half_tile_top(int n) {
    return blockIdx.x / (n / half_tile) * half_tile;
}

__device__ inline size_t half_tile_left(int n) {
    return blockIdx.x % (n / half_tile) * half_tile;
}

// The block's threads start to copy Rows by Columns halves to shared memory, 16 bytes each at a
// time. `place(row, column)` says where they go. From sm_80 on, the copy passes through no
// register and nobody waits for it until __pipeline_wait_prior.
// snippet: start-copy
template <int Threads, int Rows, int Columns, typename Place>
__device__ void start_copy(const half *from, size_t stride, Place place) {
    constexpr int across = Columns / halves_per_copy;
    const int column = threadIdx.x % across * halves_per_copy;
#pragma unroll
    for (int first = 0; first < Rows; first += Threads / across) {
        const int row = first + threadIdx.x / across;
        __pipeline_memcpy_async(place(row, column), from + row * stride + column, 16);
    }
}
// end snippet
