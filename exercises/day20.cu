// Worksheet for day 20. The questions are in lessons/day20-occupancy/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=20

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. In what share of its cycles a scheduler issues, when each of its warps has `chains` chains.
int busy_percent(int warps, int chains, int latency) {
    return 0;
}

// 2. How many blocks of 128 threads fit on the SM, at this many registers per thread.
int blocks_that_fit(int registers) {
    return 0;
}

#endif

void exercise_1() {
    const int cases[][2] = {{1, 1}, {1, 4}, {4, 1}, {1, 6}, {2, 3}, {16, 1}};
    for (const auto &[warps, chains] : cases)
        std::printf("warps %2d, chains %d: %3d%%\n", warps, chains, busy_percent(warps, chains, 6));
}

void exercise_2() {
    for (int registers : {16, 32, 33, 64, 128, 255}) {
        const int blocks = blocks_that_fit(registers);
        std::printf("%3d registers: %2d blocks, %2d of 64 warps\n", registers, blocks, 4 * blocks);
    }
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
