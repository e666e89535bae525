// Worksheet for day 24. The questions are in lessons/day24-reproducibility/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=24

#include <cmath>

#include "exercise.cuh"

// Word `index` of the sequence that `seed` names.
__device__ uint32_t random_word(uint32_t seed, uint32_t index) {
    uint64_t x = uint64_t{seed} << 32 | index;
    for (int round = 0; round < 3; round++)
        x = (x ^ (x >> 31)) * 0xbf58476d1ce4e5b9;
    return x >> 32;
}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. Keep each element, as a 1, if the top bit of its random word is set.
__global__ void dropout(uint32_t seed, int n, int *keep) {
    for (size_t i = global_thread(); i < n; i += grid_threads())
        keep[i] = random_word(seed + blockIdx.x, threadIdx.x) >> 31;
}

// 2. Add values from -1000 to 1000, each to the nearest 2^-20, with the same result in any order.
using Total = float;

__global__ void add(const float *in, Total *total) {
    atomicAdd(total, in[global_thread()]);
}

double value_of(Total total) {
    return total;
}

#endif

void exercise_1() {
    constexpr int n = 1000;
    const auto draw = [](uint32_t seed, int blocks, int threads) {
        DeviceBuffer<int> keep(n);
        dropout<<<blocks, threads>>>(seed, n, keep.data());
        CUDA_CHECK_LAUNCH();
        return keep.download();
    };
    const std::vector<int> mask = draw(1, 4, 64);
    const auto about_half = [](size_t count) { return count > 400 && count < 600 ? "yes" : "no"; };
    std::printf("keeps about half: %s\n", about_half(std::count(mask.begin(), mask.end(), 1)));
    std::printf("another seed changes about half: %s\n",
                about_half(count_wrong(draw(2, 4, 64), mask)));
    std::printf("another grid changes %zu\n", count_wrong(draw(1, 3, 32), mask));
}

void exercise_2() {
    std::vector<float> values = seeded_fractions(4096, 3);
    for (float &value : values)
        value = std::ldexp(std::round(std::ldexp(2000 * value - 1000, 10)), -10);
    const auto report = [&](const char *order) {
        DeviceBuffer<float> in(values);
        DeviceBuffer<Total> total(1);
        total.fill_bytes(0);
        add<<<values.size() / 64, 64>>>(in.data(), total.data());
        CUDA_CHECK_LAUNCH();
        std::printf("%-8s %.6f\n", order, value_of(total.download()[0]));
    };
    report("as drawn");
    std::sort(values.begin(), values.end());
    report("sorted");
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
