// Worksheet for day 5. The questions are in lessons/day05-matrix-add/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=05

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How many threads of the grid have no element.
int idle_threads(int width, int height, dim3 block) {
    return 0;
}

// 2. Adds 1 to every element, once.
__global__ void add_one(int *matrix, int rows, int columns) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row * columns + column < rows * columns)
        atomicAdd(&matrix[row * columns + column], 1); // A += that no other thread can disturb.
}

#endif

void exercise_1() {
    for (unsigned x = 64; x >= 4; x /= 2)
        std::printf("%2u by %2u: %5d idle\n", x, 256 / x,
                    idle_threads(1000, 600, dim3(x, 256 / x)));
}

void exercise_2() {
    DeviceBuffer<int> matrix(15);
    matrix.fill_bytes(0);
    add_one<<<dim3(2, 1), dim3(4, 4)>>>(matrix.data(), 3, 5);
    CUDA_CHECK_LAUNCH();
    const std::vector<int> &got = matrix.download();
    for (auto row = got.begin(); row != got.end(); row += 5)
        print_values("row", std::vector<int>(row, row + 5));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
