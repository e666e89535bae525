// Day 20: does a kernel need high occupancy to be fast?
//
// Does the same arithmetic three ways: with as many warps as an SM holds, with one block per SM,
// and with one block per SM whose threads each keep eight independent chains going. It checks the
// occupancies and the results. The kernel is bound by arithmetic; hiding memory's longer latency
// takes more work in flight.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o occupancy occupancy.cu
// Run: ./occupancy
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/busywork.cuh"
#include "../../kernels/timing.cuh"

constexpr int threads = 128;
constexpr int steps = 4096;
constexpr int most_chains = 8;

// snippet: kernel
template <int Chains> __global__ void churn_chains(const unsigned *in, unsigned *out) {
    const size_t first = static_cast<size_t>(blockIdx.x) * threads * Chains + threadIdx.x;
    unsigned x[Chains];
#pragma unroll
    for (int chain = 0; chain < Chains; chain++)
        x[chain] = in[first + chain * threads];
#pragma unroll 16
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int chain = 0; chain < Chains; chain++)
            x[chain] = churn_once(x[chain]); // No chain waits for another.
    }
#pragma unroll
    for (int chain = 0; chain < Chains; chain++)
        out[first + chain * threads] = x[chain];
}
// end snippet

// Runs one configuration and returns how many of its blocks fit on an SM.
template <int Chains>
int measure(const cudaDeviceProp &card, const std::vector<unsigned> &values, int shared_bytes) {
    // snippet: limit
    CUDA_CHECK(cudaFuncSetAttribute(churn_chains<Chains>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    int resident = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, churn_chains<Chains>,
                                                             threads, shared_bytes));
    // end snippet
    DeviceBuffer<unsigned> in(values), out(values.size());
    out.poison();
    const unsigned blocks = ceil_div(values.size(), threads * Chains);
    const double ms = time_ms([&] {
        churn_chains<Chains><<<blocks, threads, shared_bytes>>>(in.data(), out.data());
        CUDA_CHECK_LAUNCH();
    });
    check_equal(out.download(), churn_on_host(values, steps), "results");

    const int warps = resident * threads / card.warpSize;
    std::printf("%9d %8d of %d %14d %9.1f us\n", resident, warps,
                card.maxThreadsPerMultiProcessor / card.warpSize, Chains, ms * 1000);
    return resident;
}

int main() {
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    // A whole number of blocks for every SM, so that no configuration ends on a half-empty card.
    const std::vector<unsigned> values =
        churn_inputs(static_cast<size_t>(card.multiProcessorCount) * threads * most_chains * 12);
    // Shared memory that the kernel never touches: just too much for two blocks to fit.
    const int ballast = static_cast<int>(card.sharedMemPerMultiprocessor / 2 + 1024);

    std::printf("%zu elements, %d steps each\n\n", values.size(), steps);
    std::printf("%9s %14s %14s %12s\n", "blocks/SM", "warps/SM", "chains/thread", "time");
    const int full = measure<1>(card, values, 0);
    const int starved = measure<1>(card, values, ballast);
    const int busy = measure<most_chains>(card, values, ballast);
    check(full * threads == card.maxThreadsPerMultiProcessor, "%d blocks don't fill an SM", full);
    check(starved == 1 && busy == 1, "the ballast let %d and %d blocks fit", starved, busy);
    return finish_checks();
}
