// Day 14: where should a histogram's atomics go?
//
// Counts bytes into 256 bins with atomics in global memory, in one shared copy per block, and in
// one shared copy per bank, on uniform data and on data that is all one value. Every count is
// checked. It doesn't cover more bins than shared memory holds. The optional argument is the number
// of bytes.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o histogram histogram.cu
// Run: ./histogram
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/histogram.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reference.cuh"
#include "../../kernels/timing.cuh"

constexpr int threads = 256;
constexpr int bytes_per_thread = 128;

// snippet: global
__global__ void count_in_global(const unsigned char *in, size_t n, unsigned *bins) {
    for (size_t i = global_thread(); i < n; i += grid_threads())
        atomicAdd(&bins[in[i]], 1u);
}
// end snippet

// snippet: shared
__global__ void count_in_shared(const unsigned char *in, size_t n, unsigned *bins) {
    static_assert(threads == histogram_bins, "each thread clears and merges one bin");
    __shared__ unsigned counts[histogram_bins];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = global_thread(); i < n; i += grid_threads())
        atomicAdd(&counts[in[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
// end snippet

void count_three_ways(const char *data_name, const std::vector<unsigned char> &values) {
    const size_t n = values.size();
    const unsigned blocks = ceil_div(n, threads * bytes_per_thread);
    const std::vector<unsigned> want = reference::histogram(values);
    DeviceBuffer<unsigned char> in(values);
    DeviceBuffer<unsigned> bins(histogram_bins);

    const auto measure = [&](const char *name, auto launch) {
        bins.poison();
        const double ms = time_ms(launch, 2);
        check_equal(bins.download(), want, name);
        std::printf("  %-32s %8.1f GB/s\n", name, giga_per_second(n, ms));
    };

    std::printf("\n%s\n", data_name);
    measure("global atomics", [&] {
        bins.fill_bytes(0);
        count_in_global<<<blocks, threads>>>(in.data(), n, bins.data());
        CUDA_CHECK_LAUNCH();
    });
    measure("a shared copy per block", [&] {
        bins.fill_bytes(0);
        count_in_shared<<<blocks, threads>>>(in.data(), n, bins.data());
        CUDA_CHECK_LAUNCH();
    });
    measure("a copy per bank, wide loads", [&] { histogram(in.data(), n, bins.data()); });
}

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 1 << 26, 1 << 30);
    std::printf("%d bytes into %d bins\n", n, histogram_bins);
    count_three_ways("Uniform bytes", seeded_integers<unsigned char>(n, 1, 8));
    count_three_ways("All one value", std::vector<unsigned char>(n, 7));
    return finish_checks();
}
