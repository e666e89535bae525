// Worksheet for day 9. The questions are in lessons/day09-floating-point/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=09

#include <cmath>

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The gap between x and the next float above it.
float ulp(float x) {
    return 0;
}

// 2. The sum of n floats, for n of at least 1.
float sum(const float *values, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += values[i];
    return total;
}

// 3. The exact a * b, less `product`.
float lost(float a, float b, float product) {
    return 0;
}

#endif

void exercise_1() {
    for (float x : {1.0f, 65645.0f, 16777215.0f, 16777216.0f})
        std::printf("x = %8.0f: ULP %-11g x + 1 = %.0f\n", x, ulp(x), x + 1);
}

void exercise_2() {
    const std::vector<float> values = seeded_fractions(1 << 17, 1);
    double exact = 0;
    for (float value : values)
        exact += value;
    const float got = sum(values.data(), 1 << 17), nearest = static_cast<float>(exact);
    std::printf("%f, %+.0f ULPs\n", got, (got - nearest) * 128); // A ULP is 1/128 at this size.
}

void exercise_3() {
    for (float a : {4095.0f, 4097.0f, 100001.0f})
        std::printf("%.0f squared is %.0f %+.0f\n", a, a * a, lost(a, a, a * a));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2, exercise_3});
}
