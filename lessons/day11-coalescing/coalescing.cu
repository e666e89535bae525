// Day 11: what do stride and offset do to bandwidth?
//
// Gathers the same number of words at several strides and offsets, checks each result, and prints
// the useful bandwidth beside the number of 32-byte sectors that a warp's load touches. Only the
// loads vary; the stores stay coalesced. The optional argument is the number of words gathered.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o coalescing coalescing.cu
// Run: ./coalescing
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/grid.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/timing.cuh"

constexpr int threads = 256;
constexpr int widest_stride = 16;
constexpr int largest_offset = 8;

__global__ void number(unsigned *words, size_t n) {
    const size_t i = global_thread();
    if (i < n)
        words[i] = static_cast<unsigned>(i);
}

// snippet: gather
__global__ void gather(const unsigned *in, unsigned *out, size_t n, int stride, int offset) {
    const size_t i = global_thread();
    if (i < n)
        out[i] = in[i * stride + offset];
}
// end snippet

// snippet: sectors
// How many 32-byte sectors hold the 32 words that a warp asks for.
constexpr int sectors(int stride, int offset) {
    int count = 1;
    for (int lane = 1; lane < 32; lane++)
        count += (lane * stride + offset) / 8 != ((lane - 1) * stride + offset) / 8;
    return count;
}

static_assert(sectors(1, 0) == 4 && sectors(1, 1) == 5 && sectors(1, 8) == 4);
static_assert(sectors(2, 0) == 8 && sectors(8, 0) == 32 && sectors(16, 0) == 32);
// end snippet

int main(int argc, char **argv) {
    const size_t n = size_argument(argc, argv, 1 << 24, 1 << 25);
    DeviceBuffer<unsigned> in(n * widest_stride + largest_offset), out(n);
    number<<<ceil_div(in.size(), threads), threads>>>(in.data(), in.size());
    CUDA_CHECK_LAUNCH();

    std::vector<unsigned> want(n);
    const auto measure = [&](int stride, int offset) {
        out.poison();
        const double ms = time_ms([&] {
            gather<<<ceil_div(n, threads), threads>>>(in.data(), out.data(), n, stride, offset);
            CUDA_CHECK_LAUNCH();
        });
        for (size_t i = 0; i < n; i++)
            want[i] = static_cast<unsigned>(i * stride + offset);
        check_equal(out.download(), want, "gather");
        std::printf("%6d %7d %13d %10.1f GB/s\n", stride, offset, sectors(stride, offset),
                    giga_per_second(2.0 * out.bytes(), ms));
    };

    std::printf("%zu words\n\n%6s %7s %13s %15s\n", n, "stride", "offset", "sectors/warp",
                "useful");
    for (int stride = 1; stride <= widest_stride; stride *= 2)
        measure(stride, 0);
    std::printf("\n");
    for (int offset : {1, 4, largest_offset})
        measure(1, offset);
    return finish_checks();
}
