// Day 5: one index or two?
//
// Adds two matrices, 1000 wide and 600 high, with a flat grid and with a 2D grid, and checks both
// on the host. It compares the index arithmetic, not the speed.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o matrix_add matrix_add.cu
// Run: ./matrix_add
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

constexpr int width = 1000;
constexpr int height = 600;
constexpr int count = width * height;

// snippet: kernels
__global__ void add_flat(const float *a, const float *b, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
}

__global__ void add_2d(const float *a, const float *b, float *sum, int rows, int columns) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) {
        const int i = row * columns + column;
        sum[i] = a[i] + b[i];
    }
}
// end snippet

// snippet: grids
constexpr int flat_threads = 256;
constexpr int flat_blocks = ceil_div(count, flat_threads);
static_assert(flat_blocks == 2344 && flat_blocks * flat_threads - count == 64);

constexpr int side = 16;
constexpr int blocks_across = ceil_div(width, side);
constexpr int blocks_down = ceil_div(height, side);
static_assert(blocks_across == 63 && blocks_down == 38);
static_assert(blocks_across * blocks_down * side * side - count == 12864);
// end snippet

int main() {
    const std::vector<float> host_a = seeded_fractions(count, 1);
    const std::vector<float> host_b = seeded_fractions(count, 2);
    std::vector<float> want(count);
    for (int i = 0; i < count; i++)
        want[i] = host_a[i] + host_b[i]; // One IEEE addition: the GPU must give the same bits.
    DeviceBuffer<float> a(host_a), b(host_b), sum(count);
    std::printf("%d columns by %d rows: %d elements\n", width, height, count);

    sum.poison();
    add_flat<<<flat_blocks, flat_threads>>>(a.data(), b.data(), sum.data(), count);
    CUDA_CHECK_LAUNCH();
    check_equal(sum.download(), want, "one index");
    std::printf("One index:   %d blocks of %d, %d idle threads\n", flat_blocks, flat_threads,
                flat_blocks * flat_threads - count);

    sum.poison();
    const dim3 grid(blocks_across, blocks_down), block(side, side);
    add_2d<<<grid, block>>>(a.data(), b.data(), sum.data(), height, width);
    CUDA_CHECK_LAUNCH();
    check_equal(sum.download(), want, "two indices");
    std::printf("Two indices: %d by %d blocks of %d by %d, %d idle threads\n", blocks_across,
                blocks_down, side, side, blocks_across * blocks_down * side * side - count);
    return finish_checks();
}
