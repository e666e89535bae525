// Day 12: can a transpose be as fast as a copy?
//
// Transposes a square matrix naively and through tiles of shared memory, beside a plain copy of the
// same bytes, and checks each result. It works out of place, and leaves the tile's padding to day
// 13. The optional argument is the side of the matrix.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o transpose transpose.cu
// Run: ./transpose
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
#include "../../kernels/transpose.cuh"

// snippet: naive
__global__ void transpose_naive(const float *in, float *out, size_t rows, size_t columns) {
    const size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    const size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[column * rows + row] = in[row * columns + column];
}
// end snippet

int main(int argc, char **argv) {
    const size_t side = size_argument(argc, argv, 4096, 16384);
    const std::vector<float> values = seeded_fractions(side * side, 1);
    const std::vector<float> transposed = reference::transpose(values, side, side);
    DeviceBuffer<float> in(values), out(values.size());

    const auto measure = [&](const char *name, const std::vector<float> &want, auto launch) {
        out.poison();
        const double ms = time_ms(launch, 2);
        check_equal(out.download(), want, name);
        std::printf("%-26s %8.1f GB/s\n", name, giga_per_second(2.0 * in.bytes(), ms));
    };

    std::printf("%zu by %zu floats\n\n", side, side);
    measure("plain copy", values, [&] {
        CUDA_CHECK(cudaMemcpyAsync(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice));
    });
    measure("naive", transposed, [&] {
        const dim3 grid(ceil_div(side, 32), ceil_div(side, 8)), block(32, 8);
        transpose_naive<<<grid, block>>>(in.data(), out.data(), side, side);
        CUDA_CHECK_LAUNCH();
    });
    measure("tiles of 32", transposed,
            [&] { transpose<32, 8, 0>(in.data(), out.data(), side, side); });
    measure("tiles of 32, padded", transposed,
            [&] { transpose<32, 8, 1>(in.data(), out.data(), side, side); });
    measure("tiles of 64, padded", transposed,
            [&] { transpose(in.data(), out.data(), side, side); });
    return finish_checks();
}
