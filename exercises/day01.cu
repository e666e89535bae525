// Worksheet for day 1. The questions are in lessons/day01-hello-gpu/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=01

#include "exercise.cuh"

__device__ int signatures[3][4];

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. Each thread writes 10 * block + thread to signatures[block][thread].
__global__ void sign() {
    signatures[0][threadIdx.x] = threadIdx.x;
}

// 2. Only the last thread of the last block prints.
__global__ void goodbye() {
    printf("Goodbye from thread %u of block %u\n", threadIdx.x, blockIdx.x);
}

#endif

void exercise_1() {
    sign<<<3, 4>>>();
    CUDA_CHECK_LAUNCH();
    int rows[3][4];
    CUDA_CHECK(cudaMemcpyFromSymbol(rows, signatures, sizeof rows));
    for (const auto &row : rows)
        std::printf("%2d %2d %2d %2d\n", row[0], row[1], row[2], row[3]);
}

void exercise_2() {
    goodbye<<<2, 3>>>();
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaDeviceSynchronize());
    goodbye<<<4, 64>>>();
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaDeviceSynchronize());
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
