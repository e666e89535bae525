// A histogram of bytes: the last step of day 14.
#pragma once

#include <initializer_list>

#include "check.cuh"
#include "grid.cuh"

constexpr int histogram_bins = 256;

// The block keeps one copy of the histogram in each bank of shared memory, and a thread counts in
// the copy of its own bank. Whatever the data, no two lanes of a warp then meet.
// snippet: count-by-bank
template <int Threads, int Copies>
__global__ void count_by_bank(const unsigned char *__restrict__ in, size_t n, unsigned *bins) {
    __shared__ unsigned counts[histogram_bins][Copies];
    const int copy = threadIdx.x % Copies;
    for (int bin = threadIdx.x / Copies; bin < histogram_bins; bin += Threads / Copies)
        counts[bin][copy] = 0;
    __syncthreads();

    const auto count_quad = [&](uint4 quad) {
        for (const unsigned word : {quad.x, quad.y, quad.z, quad.w})
#pragma unroll
            for (int shift = 0; shift < 32; shift += 8)
                atomicAdd(&counts[(word >> shift) & 0xff][copy], 1u);
    };
    const uint4 *in_quads = reinterpret_cast<const uint4 *>(in);
    const size_t quads = n / sizeof(uint4), stride = grid_threads();
    size_t next = global_thread();
    for (; next + 3 * stride < quads; next += 4 * stride) {
        const uint4 loaded[] = {in_quads[next], in_quads[next + stride], // Four loads in flight.
                                in_quads[next + 2 * stride], in_quads[next + 3 * stride]};
        for (const uint4 quad : loaded)
            count_quad(quad);
    }
    for (; next < quads; next += stride)
        count_quad(in_quads[next]);
    const size_t leftover = quads * sizeof(uint4) + global_thread();
    if (leftover < n)
        atomicAdd(&counts[in[leftover]][copy], 1u);
    __syncthreads();

    for (int bin = threadIdx.x; bin < histogram_bins; bin += Threads) {
        unsigned total = 0;
        for (int i = 0; i < Copies; i++)
            total += counts[bin][(copy + i) % Copies]; // Each lane starts in its own bank.
        atomicAdd(&bins[bin], total);
    }
}
// end snippet

constexpr int histogram_threads = 512;
constexpr int histogram_bytes_per_thread =
    512; // Enough to pay for clearing and merging the copies.

// Queues bins[v] = how many of the n bytes equal v, modulo 2^32. `in` is 16-byte aligned.
template <int Threads = histogram_threads, int Copies = 32,
          int BytesPerThread = histogram_bytes_per_thread>
void histogram(const unsigned char *in, size_t n, unsigned *bins) {
    static_assert(Threads % Copies == 0 && Threads >= sizeof(uint4));
    CUDA_CHECK(cudaMemsetAsync(bins, 0, histogram_bins * sizeof *bins));
    if (n == 0)
        return;
    count_by_bank<Threads, Copies><<<ceil_div(n, Threads * BytesPerThread), Threads>>>(in, n, bins);
    CUDA_CHECK_LAUNCH();
}
