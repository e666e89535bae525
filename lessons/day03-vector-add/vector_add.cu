// Day 3: how does a fixed grid cover any size?
//
// Adds 65,536 ints with 128 blocks of 128 threads and a grid-stride loop, checks every sum on the
// host, and prints the kernel's time beside the process's. The vectors are far too small to measure
// bandwidth; kernels/vector_add.cuh is the version for that.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o vector_add vector_add.cu
// Run: ./vector_add
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/check.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/timing.cuh"

constexpr int count = 65536;
constexpr int blocks = 128;
constexpr int threads = 128;
static_assert(count == 4 * blocks * threads, "each thread adds four elements");

// snippet: kernel
__global__ void add(const int *a, const int *b, int *sum, int n) {
    const int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        sum[i] = a[i] + b[i];
}
// end snippet

int main() {
    const HostClock process;
    const std::vector<int> a = seeded_integers<int>(count, 1, 20);
    const std::vector<int> b = seeded_integers<int>(count, 2, 20);
    std::vector<int> sum(count);

    // snippet: round-trip
    const size_t bytes = count * sizeof(int);
    int *device_a, *device_b, *device_sum;
    CUDA_CHECK(cudaMalloc(&device_a, bytes));
    CUDA_CHECK(cudaMalloc(&device_b, bytes));
    CUDA_CHECK(cudaMalloc(&device_sum, bytes));
    CUDA_CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

    const auto launch = [&] {
        add<<<blocks, threads>>>(device_a, device_b, device_sum, count);
        CUDA_CHECK_LAUNCH();
    };
    launch();
    CUDA_CHECK(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
    // end snippet

    std::vector<int> want(count);
    for (int i = 0; i < count; i++)
        want[i] = a[i] + b[i];
    check_equal(sum, want, "sum");

    const double kernel_ms = time_ms(launch, 100);
    CUDA_CHECK(cudaFree(device_a));
    CUDA_CHECK(cudaFree(device_b));
    CUDA_CHECK(cudaFree(device_sum));

    std::printf("%d elements, %d blocks of %d threads, %d elements per thread\n", count, blocks,
                threads, count / (blocks * threads));
    for (int i : {0, count - 1})
        std::printf("sum[%d] = %d + %d = %d\n", i, a[i], b[i], sum[i]);
    std::printf("\nOne launch of the kernel: %8.2f us\n", kernel_ms * 1000);
    std::printf("The process, from main:   %8.2f ms\n", process.ms());
    return finish_checks();
}
