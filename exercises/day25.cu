// Worksheet for day 25. The questions are in lessons/day25-triton-softmax/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=25

#include <cmath>

#include "exercise.cuh"

// The largest value of a part of a row, and the sum of exp(value - largest) over that part.
struct Part {
    double largest, sum;
};

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. What a masked load gives past the row's end, and what to take from each value before exp.
constexpr float other = 0;

float shift(const std::vector<float> &block) {
    return 0;
}

// 2. The Part of two neighbouring parts together.
Part merge(Part a, Part b) {
    return {std::max(a.largest, b.largest), a.sum + b.sum};
}

#endif

void exercise_1() {
    for (std::vector<float> block : {std::vector<float>{1, 2, 3}, {1001, 1002, 1003}}) {
        block.resize(4, other);
        const float taken = shift(block);
        float sum = 0;
        for (float value : block)
            sum += std::exp(value - taken);
        std::printf("from %4g:", block[0]);
        for (int i = 0; i < 3; i++)
            std::printf(" %.4f", std::exp(block[i] - taken) / sum);
        std::printf("\n");
    }
}

void exercise_2() {
    const std::vector<float> row = seeded_integers<float>(1000, 1, 10);
    Part whole = {*std::max_element(row.begin(), row.end()), 0}, merged = {row[0], 1};
    for (float value : row)
        whole.sum += std::exp(value - whole.largest);
    for (size_t i = 1; i < row.size(); i++)
        merged = merge(merged, {row[i], 1});
    std::printf("two passes: largest %g, sum %.6f\n", whole.largest, whole.sum);
    std::printf("one pass:   largest %g, sum %.6f\n", merged.largest, merged.sum);
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
