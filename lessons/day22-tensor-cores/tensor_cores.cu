// Day 22: what do tensor cores buy, and what does it cost in error?
//
// Multiplies two square matrices with half-precision inputs: with one fragment per warp, in tiles,
// with Hopper's wgmma where the card has it, and with cuBLAS. It times each beside cuBLAS in FP32,
// and measures each one's distance from a product in double. It doesn't cover bfloat16, TF32 or
// FP8. The optional argument is the side of the matrices, rounded up to whole tiles.
//
// Build: nvcc -std=c++17 -O3 -gencode arch=compute_75,code=compute_75
//        -gencode arch=compute_80,code=compute_80 -gencode arch=compute_90a,code=sm_90a
//        -o tensor_cores tensor_cores.cu -lcublas
// Run: ./tensor_cores
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <algorithm>
#include <cmath>

#include "../../kernels/blas.cuh"
#include "../../kernels/buffer.cuh"
#include "../../kernels/grid.cuh"
#include "../../kernels/half_matmul.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/timing.cuh"

// A block is one warp, and computes one fragment of C.
// snippet: one-fragment
template <typename Sum> __global__ void one_fragment(const half *a, const half *b, Sum *c, int n) {
    const int top = blockIdx.y * fragment_side, left = blockIdx.x * fragment_side;
    FragmentC<Sum> sums;
    wmma::fill_fragment(sums, Sum(0.0f));
    for (int k = 0; k < n; k += fragment_side) {
        FragmentA from_a;
        FragmentB from_b;
        wmma::load_matrix_sync(from_a, a + top * n + k, n);
        wmma::load_matrix_sync(from_b, b + k * n + left, n);
        wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}
// end snippet

template <typename T> __global__ void in_double(const T *a, const T *b, double *c, int n) {
    const int row = global_thread() / n, column = global_thread() % n;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += double{float(a[row * n + k])} * float(b[k * n + column]);
    c[row * n + column] = sum;
}

template <typename T>
std::vector<double> exact_product(const DeviceBuffer<T> &a, const DeviceBuffer<T> &b, int n) {
    DeviceBuffer<double> c(n * n);
    in_double<<<n * n / 256, 256>>>(a.data(), b.data(), c.data(), n);
    CUDA_CHECK_LAUNCH();
    return c.download();
}

// The largest difference over the largest value. A NaN counts as infinitely far.
template <typename T> double distance(const std::vector<T> &got, const std::vector<double> &want) {
    double worst = 0, largest = 0;
    for (size_t i = 0; i < want.size(); i++) {
        const double difference = std::fabs(float(got[i]) - want[i]);
        worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
        largest = std::max(largest, std::fabs(want[i]));
    }
    return worst / largest;
}

std::vector<float> between_minus_one_and_one(size_t count, uint32_t seed) {
    std::vector<float> values = seeded_fractions(count, seed);
    for (float &value : values)
        value = 2 * value - 1;
    return values;
}

int main(int argc, char **argv) {
    const int n = ceil_div(size_argument(argc, argv, 2048, 8192), half_tile) * half_tile;
    const std::vector<float> host_a = between_minus_one_and_one(n * n, 1);
    const std::vector<float> host_b = between_minus_one_and_one(n * n, 2);
    DeviceBuffer<float> float_a(host_a), float_b(host_b), c(n * n);
    DeviceBuffer<half> a(std::vector<half>(host_a.begin(), host_a.end()));
    DeviceBuffer<half> b(std::vector<half>(host_b.begin(), host_b.end())), half_c(n * n);
    const std::vector<double> exact = exact_product(float_a, float_b, n);
    const std::vector<double> exact_of_halves = exact_product(a, b, n);
    const Blas blas;

    const auto measure = [&](const char *name, auto &out, auto launch) {
        out.poison();
        const double ms = time_ms(launch);
        const auto &got = out.download();
        const double off = distance(got, exact);
        std::printf("%-32s %9.0f GFLOP/s   relative error %.1e\n", name,
                    giga_per_second(2.0 * n * n * n, ms), off);
        return std::pair(off, distance(got, exact_of_halves));
    };
    const auto measure_half = [&](const char *name, auto launch) {
        const auto [off, from_sums] = measure(name, c, launch);
        check(off < 1e-3, "%s is off by %g", name, off);
        check(from_sums < off / 4, "%s loses %g in its sums", name, from_sums);
        return off;
    };

    std::printf("%d by %d, beside a product in double\n\n", n, n);
    const double in_float = measure("float: cuBLAS", c, [&] {
                                blas.matmul(float_a.data(), float_b.data(), c.data(), n, n, n);
                            }).first;
    const dim3 fragments(n / fragment_side, n / fragment_side);
    const double in_half = measure_half("half: one fragment per warp", [&] {
        one_fragment<<<fragments, 32>>>(a.data(), b.data(), c.data(), n);
        CUDA_CHECK_LAUNCH();
    });
    measure_half("half: tiles of fragments",
                 [&] { half_matmul_wmma(a.data(), b.data(), c.data(), n, n, n); });
    if (has_wgmma())
        measure_half("half: warpgroups",
                     [&] { half_matmul_wgmma(a.data(), b.data(), c.data(), n, n, n); });
    measure_half("half: cuBLAS", [&] { blas.matmul(a.data(), b.data(), c.data(), n, n, n); });
    const double summed_in_half =
        measure("half sums too: one fragment", half_c, [&] {
            one_fragment<<<fragments, 32>>>(a.data(), b.data(), half_c.data(), n);
            CUDA_CHECK_LAUNCH();
        }).first;

    check(in_float < in_half / 10, "FP32 is off by %g, and half by only %g", in_float, in_half);
    check(summed_in_half > 2 * in_half && summed_in_half < 0.05, "sums in half are off by %g",
          summed_in_half);
    return finish_checks();
}
