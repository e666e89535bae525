// Worksheet for day 7. The questions are in lessons/day07-timing/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=07

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. When the last of `repeats` kernels ends, counted from the start of the first launch.
int finished_us(int launch_us, int kernel_us, int repeats) {
    return kernel_us * repeats;
}

// 2. The fewest repeats, the cold one included, whose mean is at most 1% above warm_us.
int repeats_needed(int cold_us, int warm_us) {
    return 1;
}

#endif

void exercise_1() {
    for (int kernel_us : {1, 4, 20, 300})
        std::printf("a kernel of %3d us seems to take %6.2f us\n", kernel_us,
                    finished_us(5, kernel_us, 100) / 100.0);
}

void exercise_2() {
    for (int cold_us : {50, 1000, 100000})
        std::printf("first launch %6d us: %d repeats\n", cold_us, repeats_needed(cold_us, 10));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
