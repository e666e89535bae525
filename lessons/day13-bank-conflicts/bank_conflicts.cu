// Day 13: what does one column of padding buy?
//
// First one block reads shared memory at several strides, so that bank conflicts are all there is
// to time. Then day 12's transpose runs with and without a column of padding. Every result is
// checked; conflicts are worked out from addresses, not read from the hardware's counters. The
// optional argument is the side of the matrix, and also the number of reads per thread.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o bank_conflicts bank_conflicts.cu
// Run: ./bank_conflicts
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <numeric>

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reference.cuh"
#include "../../kernels/timing.cuh"
#include "../../kernels/transpose.cuh"

// snippet: ways
constexpr int banks = 32;

// How many different words of one bank 32 lanes ask for, when they are `stride` words apart.
constexpr int conflict_ways(int stride) {
    return stride == 0 ? 1 : std::gcd(stride, banks);
}

static_assert(conflict_ways(32) == 32 && conflict_ways(64) == 32, "a column lies in one bank");
static_assert(conflict_ways(33) == 1 && conflict_ways(65) == 1, "a padded column lies in all 32");
// end snippet

constexpr int threads = 256;
constexpr int widest_stride = 33;

// snippet: strided
__global__ void read_strided(unsigned *sums, int stride, int reads) {
    __shared__ unsigned words[banks * widest_stride];
    for (int i = threadIdx.x; i < banks * widest_stride; i += threads)
        words[i] = i + 1;
    __syncthreads();

    // Without volatile, the compiler would read once and multiply.
    const volatile unsigned *word = &words[threadIdx.x % banks * stride];
    unsigned sum = 0;
    for (int i = 0; i < reads; i++)
        sum += *word;
    sums[threadIdx.x] = sum;
}
// end snippet

void sweep_strides(int reads) {
    DeviceBuffer<unsigned> sums(threads);
    std::printf("%d reads per thread\n\n%6s %5s %12s\n", reads, "stride", "ways", "time");
    for (int stride : {0, 1, 2, 8, 32, widest_stride}) {
        sums.poison();
        const auto launch = [&] {
            read_strided<<<1, threads>>>(sums.data(), stride, reads);
            CUDA_CHECK_LAUNCH();
        };
        const double ms = time_ms(launch, 2);
        std::vector<unsigned> want(threads);
        for (int thread = 0; thread < threads; thread++)
            want[thread] = (thread % banks * stride + 1) * reads;
        check_equal(sums.download(), want, "strided reads");
        std::printf("%6d %5d %9.1f us\n", stride, conflict_ways(stride), ms * 1000);
    }
}

void pad_transpose(size_t side) {
    const std::vector<float> values = seeded_fractions(side * side, 1);
    const std::vector<float> want = reference::transpose(values, side, side);
    DeviceBuffer<float> in(values), out(values.size());
    const auto measure = [&](int row_length, auto launch) {
        out.poison();
        const double ms = time_ms(launch, 2);
        check_equal(out.download(), want, "transpose");
        std::printf("tile[64][%d] %5d %9.1f GB/s\n", row_length, conflict_ways(row_length),
                    giga_per_second(2.0 * in.bytes(), ms));
    };
    std::printf("\nTranspose of %zu by %zu\n\n%-12s %5s %14s\n", side, side, "tile", "ways",
                "bandwidth");
    measure(64, [&] { transpose<64, 8, 0>(in.data(), out.data(), side, side); });
    measure(65, [&] { transpose<64, 8, 1>(in.data(), out.data(), side, side); });
}

int main(int argc, char **argv) {
    const int size = size_argument(argc, argv, 4096, 16384);
    sweep_strides(size);
    pad_transpose(size);
    return finish_checks();
}
