// Worksheet for day 12. The questions are in lessons/day12-transpose/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=12

#include <set>

#include "../kernels/reference.cuh"

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The index in `out` that thread (x, y) of the first block writes first.
int naive_store(int x, int y, int side) {
    return 0;
}

int tiled_store(int x, int y, int side) {
    return 0;
}

// 2. Transposes with blocks of 16 by 16 threads.
__global__ void transpose(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int top = blockIdx.y * 16, left = blockIdx.x * 16;
    if (top + y >= rows || left + x >= columns)
        return;
    tile[y][x] = in[(top + y) * columns + left + x];
    if (left + y < columns && top + x < rows)
        out[(left + y) * rows + top + x] = tile[x][y];
}

#endif

void exercise_1() {
    for (int side : {4096, 4097}) {
        std::set<int> naive, tiled;
        for (int x = 0; x < 32; x++) {
            naive.insert(naive_store(x, 1, side) / 8);
            tiled.insert(tiled_store(x, 1, side) / 8);
        }
        std::printf("side %d: naive %zu sectors, tiled %zu\n", side, naive.size(), tiled.size());
    }
}

void exercise_2() {
    const int shapes[][2] = {{32, 48}, {20, 41}};
    for (const auto &[rows, columns] : shapes) {
        const std::vector<float> values = seeded_fractions(rows * columns, 1);
        DeviceBuffer<float> in(values), out(values.size());
        out.poison();
        const dim3 grid(ceil_div(columns, 16), ceil_div(rows, 16)), block(16, 16);
        transpose<<<grid, block>>>(in.data(), out.data(), rows, columns);
        CUDA_CHECK_LAUNCH();
        std::printf("%d by %d: %zu wrong\n", rows, columns,
                    count_wrong(out.download(), reference::transpose(values, rows, columns)));
    }
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
