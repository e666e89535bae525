// Worksheet for day 2. The questions are in lessons/day02-warp-slots/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=02

#include "exercise.cuh"

// One SM of an H100, as the day's program printed it.
constexpr int block_slots = 32;
constexpr int warp_slots = 64;
constexpr int shared_kib = 228;

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How many blocks fit on the SM, by its block slots and warp slots.
int blocks_by_slots(int threads) {
    return 0;
}

// 2. The same, when each block asks for `kib` KiB of shared memory.
int blocks_that_fit(int threads, int kib) {
    return 0;
}

#endif

void exercise_1() {
    for (int threads : {16, 96, 200, 768}) {
        const int blocks = blocks_by_slots(threads), warps = blocks * ceil_div(threads, 32);
        std::printf("%3d threads: %2d blocks, %d warps, %d%%\n", threads, blocks, warps,
                    100 * warps / warp_slots);
    }
}

void exercise_2() {
    for (int kib : {8, 32, 114})
        std::printf("%3d KiB each: room for %d\n", kib, blocks_that_fit(128, kib));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
