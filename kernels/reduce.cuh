// The sum of an array, modulo 2^32: the last steps of day 15.
#pragma once

#include "check.cuh"
#include "grid.cuh"
#include "quads.cuh"
#include "warp.cuh"

// Adds the block's values to *total. Every thread of the block calls it, once.
// snippet: block-sum
template <int Threads> __device__ void add_block_sum(unsigned value, unsigned *total) {
    constexpr int warps = Threads / warp::size;
    static_assert(Threads % warp::size == 0 && warps <= warp::size, "one warp sums the warps");
    __shared__ unsigned warp_sums[warps];

    value = warp::sum(value, warp::full);
    if (warp::lane() == 0)
        warp_sums[warp::index()] = value;
    __syncthreads();
    if (warp::index() == 0) {
        value = warp::sum(warp::lane() < warps ? warp_sums[warp::lane()] : 0, warp::full);
        if (warp::lane() == 0)
            atomicAdd(total, value);
    }
}
// end snippet

// snippet: sum-quads
template <int Threads, int Quads>
__global__ void sum_quads(const unsigned *__restrict__ in, size_t n, unsigned *total) {
    const size_t tile_start = static_cast<size_t>(blockIdx.x) * Threads * Quads * 4;
    uint4 quads[Quads];
    load_quads(quads, in, tile_start + 4 * threadIdx.x, 4 * Threads, n);
    unsigned sum = 0;
#pragma unroll
    for (int q = 0; q < Quads; q++)
        sum += quad_sum(quads[q]);
    add_block_sum<Threads>(sum, total);
}
// end snippet

constexpr int reduce_threads = 256;
constexpr int reduce_quads = 8;

// Queues *total = the sum of `in`, which is 16-byte aligned.
template <int Threads = reduce_threads, int Quads = reduce_quads>
void reduce(const unsigned *in, size_t n, unsigned *total) {
    CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof *total));
    if (n == 0)
        return;
    sum_quads<Threads, Quads><<<ceil_div(n, Threads * Quads * 4), Threads>>>(in, n, total);
    CUDA_CHECK_LAUNCH();
}
