// Day 17: how close to cuBLAS can a readable matmul get?
//
// Multiplies two square FP32 matrices naively, with tiles in shared memory, with the sums in
// registers, and with cuBLAS, and checks each product exactly. It uses no tensor cores. The
// optional argument is the side of the matrices.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o matmul matmul.cu -lcublas
// Run: ./matmul
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/matmul.cuh"
#include "../../kernels/timing.cuh"
#ifndef GPUREC_HOST
#include "../../kernels/blas.cuh"
#endif

constexpr int tile = 32;
constexpr int largest_side = 8192;
constexpr int input_bits = 4;
static_assert(largest_side << (2 * input_bits) <= 1 << 24, "every partial sum is exact in FP32");

// snippet: naive
__global__ void matmul_naive(const float *a, const float *b, float *c, int n) {
    const int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
// end snippet

// snippet: tiled
__global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    const int y = threadIdx.y, x = threadIdx.x;
    const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < tile; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
// end snippet

// Matrix times vector. The values here are whole numbers below 2^53, so it is exact.
std::vector<double> times(const std::vector<float> &matrix, const std::vector<double> &vector) {
    const size_t n = vector.size();
    std::vector<double> product(n);
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            product[row] += matrix[row * n + column] * vector[column];
    return product;
}

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 2048, largest_side);
    const std::vector<float> host_a = seeded_integers<float>(n * n, 1, input_bits);
    const std::vector<float> host_b = seeded_integers<float>(n * n, 2, input_bits);
    DeviceBuffer<float> a(host_a), b(host_b), c(n * n);

    // Freivalds' check: if C = A B then C r = A (B r), which takes n^2 steps instead of n^3.
    std::vector<double> probe = seeded_integers<double>(n, 3, 16);
    for (double &weight : probe)
        weight += 1; // A zero would hide a column.
    const std::vector<double> want = times(host_a, times(host_b, probe));

    const auto measure = [&](const char *name, auto launch) {
        c.poison();
        const double ms = time_ms(launch, 2);
        check_equal(times(c.download(), probe), want, name);
        std::printf("%-20s %9.0f GFLOP/s\n", name, giga_per_second(2.0 * n * n * n, ms));
    };

    std::printf("%d by %d floats\n\n", n, n);
    const dim3 grid(ceil_div(n, tile), ceil_div(n, tile)), block(tile, tile);
    measure("naive", [&] {
        matmul_naive<<<grid, block>>>(a.data(), b.data(), c.data(), n);
        CUDA_CHECK_LAUNCH();
    });
    measure("tiled", [&] {
        matmul_tiled<<<grid, block>>>(a.data(), b.data(), c.data(), n);
        CUDA_CHECK_LAUNCH();
    });
    measure("register-blocked", [&] { matmul(a.data(), b.data(), c.data(), n, n, n); });
#ifndef GPUREC_HOST
    const Blas blas;
    measure("cuBLAS", [&] { blas.matmul(a.data(), b.data(), c.data(), n, n, n); });
#endif
    return finish_checks();
}
