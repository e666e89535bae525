// Worksheet for day 22. The questions are in lessons/day22-tensor-cores/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=22

#include <cmath>

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The nearest number with 11 significant bits; a tie goes to the even one.
float as_half(float x) {
    return x;
}

// 2. For one step of 16 along k, in a patch that is `down` by `across` fragments.
int fragment_loads(int down, int across) {
    return 2 * down * across;
}

int sum_registers(int down, int across) {
    return 0;
}

#endif

void exercise_1() {
    for (float x : {0.1f, 2049.0f, 2051.0f})
        std::printf("%g becomes %.8g\n", x, as_half(x));
    float in_float = 0, in_half = 0;
    for (int i = 0; i < 4096; i++) {
        in_float += 1;
        in_half = as_half(in_half + 1);
    }
    std::printf("4096 ones add up to %g in float, and %g in half\n", in_float, in_half);
}

void exercise_2() {
    for (int side : {1, 2, 4, 8})
        std::printf("%d by %d: %2d products from %2d loads, %3d registers of sums\n", side, side,
                    side * side, fragment_loads(side, side), sum_registers(side, side));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
