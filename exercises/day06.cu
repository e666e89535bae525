// Worksheet for day 6. The questions are in lessons/day06-errors/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=06

#include "exercise.cuh"

__global__ void nothing() {}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. Whether CUDA accepts a launch of this shape.
bool is_valid(dim3 grid, dim3 block) {
    return true;
}

// 2. Launches one block, waits for it, and returns what went wrong.
cudaError_t try_launch(int threads) {
    nothing<<<1, threads>>>();
    return cudaDeviceSynchronize();
}

#endif

void exercise_1() {
    const dim3 shapes[][2] = {{1, {32, 32}}, {1, {32, 33}},   {1, {1, 1, 65}},
                              {65536, 1},    {{1, 65536}, 1}, {0, 256}};
    for (const auto &[grid, block] : shapes) {
        nothing<<<grid, block>>>();
        const bool accepted = cudaGetLastError() == cudaSuccess;
        std::printf("grid (%u, %u), block (%u, %u, %u): %s, %s\n", grid.x, grid.y, block.x, block.y,
                    block.z, accepted ? "accepted" : "refused",
                    accepted == is_valid(grid, block) ? "as predicted" : "NOT as predicted");
    }
}

void exercise_2() {
    for (int threads : {256, 1025, 256})
        std::printf("%4d threads: %s\n", threads,
                    try_launch(threads) == cudaSuccess ? "ran" : "failed");
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
