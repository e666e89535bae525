// Day 15: how do a million threads agree on one sum?
//
// Sums an array in four steps, from a naive tree in shared memory to shuffles and vector loads, and
// checks each total. It adds unsigned integers, which give one answer in any order; floats would
// not (day 09). The optional argument is the number of elements.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o reduction reduction.cu
// Run: ./reduction
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reduce.cuh"
#include "../../kernels/reference.cuh"
#include "../../kernels/timing.cuh"
#include "../../kernels/warp.cuh"

constexpr int threads = 512;

__device__ unsigned own_element(const unsigned *in, size_t n) {
    return global_thread() < n ? in[global_thread()] : 0;
}

// snippet: trees
__global__ void sum_scattered(const unsigned *in, size_t n, unsigned *total) {
    __shared__ unsigned sums[threads];
    sums[threadIdx.x] = own_element(in, n);
    for (unsigned gap = 1; gap < threads; gap *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * gap) == 0) // A few lanes of many warps.
            sums[threadIdx.x] += sums[threadIdx.x + gap];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}

__global__ void sum_packed(const unsigned *in, size_t n, unsigned *total) {
    __shared__ unsigned sums[threads];
    sums[threadIdx.x] = own_element(in, n);
    for (unsigned gap = threads / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap) // All the lanes of a few warps.
            sums[threadIdx.x] += sums[threadIdx.x + gap];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}
// end snippet

__global__ void sum_shuffled(const unsigned *in, size_t n, unsigned *total) {
    add_block_sum<threads>(own_element(in, n), total);
}

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 1 << 25, 1 << 28);
    const std::vector<unsigned> values = seeded_integers<unsigned>(n, 1, 32);
    const unsigned want = reference::sum(values);
    DeviceBuffer<unsigned> in(values), total(1);

    const auto measure = [&](const char *name, auto launch) {
        total.poison();
        const double ms = time_ms(launch, 2);
        const unsigned got = total.download()[0];
        check(got == want, "%s: the sum is %u, not %u", name, got, want);
        std::printf("%-28s %8.1f GB/s\n", name, giga_per_second(in.bytes(), ms));
    };
    const auto one_per_thread = [&](const char *name, auto kernel) {
        measure(name, [&] {
            total.fill_bytes(0);
            kernel<<<ceil_div(n, threads), threads>>>(in.data(), n, total.data());
            CUDA_CHECK_LAUNCH();
        });
    };

    std::printf("%d words, whose sum modulo 2^32 is %u\n\n", n, want);
    one_per_thread("tree, scattered threads", sum_scattered);
    one_per_thread("tree, packed threads", sum_packed);
    one_per_thread("shuffles", sum_shuffled);
    measure("shuffles and vector loads", [&] { reduce(in.data(), n, total.data()); });
    return finish_checks();
}
