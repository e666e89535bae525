// Day 10: how does speed depend on the block size?
//
// Runs a vector add at each of day 02's block sizes, with one element per thread and with four, and
// checks every result. It shows the curve for one memory-bound kernel and picks no winner. The
// optional argument is the number of elements.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o block_sweep block_sweep.cu
// Run: ./block_sweep
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reference.cuh"
#include "../../kernels/timing.cuh"
#include "../../kernels/vector_add.cuh"

// snippet: add-singles
__global__ void add_singles(const float *a, const float *b, float *sum, size_t n) {
    const size_t i = global_thread();
    if (i < n)
        sum[i] = a[i] + b[i];
}
// end snippet

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 12000000, 1 << 28);
    const std::vector<float> host_a = seeded_fractions(n, 1), host_b = seeded_fractions(n, 2);
    const std::vector<float> want = reference::add(host_a, host_b);
    DeviceBuffer<float> a(host_a), b(host_b), sum(n);

    const auto bandwidth = [&](const char *name, auto launch) {
        sum.poison();
        const double ms = time_ms(launch);
        check_equal(sum.download(), want, name);
        return giga_per_second(3.0 * sum.bytes(), ms); // Two arrays read, one written.
    };

    std::printf("%d floats\n\n%7s %16s %16s\n", n, "threads", "one per thread", "four per thread");
    for (int threads : {16, 32, 48, 64, 128, 256, 512, 1024}) {
        const double singles = bandwidth("one per thread", [&] {
            add_singles<<<ceil_div(n, threads), threads>>>(a.data(), b.data(), sum.data(), n);
            CUDA_CHECK_LAUNCH();
        });
        const double quads = bandwidth(
            "four per thread", [&] { vector_add(a.data(), b.data(), sum.data(), n, threads); });
        std::printf("%7d %11.1f GB/s %11.1f GB/s\n", threads, singles, quads);
    }
    return finish_checks();
}
