// Worksheet for day 21. The questions are in lessons/day21-warps/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=21
// Warp sizes: 32 64

#include "../kernels/warp.cuh"

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The total of the warp's values, in every lane.
__device__ int butterfly_sum(int value) {
    for (int bits = 16; bits > 0; bits /= 2)
        value += warp::shuffle_xor(value, bits);
    return value;
}

// 2. How many lanes below this one keep their value. Every lane calls it.
__device__ int place(bool keep) {
    return warp::lane();
}

#endif

__global__ void sum_lanes(int *totals) {
    totals[threadIdx.x] = butterfly_sum(threadIdx.x + 1);
}

// What each lane gets when they hold 1, 2, 3 and so on.
std::vector<int> totals_of(int lanes) {
    DeviceBuffer<int> totals(lanes);
    sum_lanes<<<1, lanes>>>(totals.data());
    CUDA_CHECK_LAUNCH();
    return totals.download();
}

void exercise_1() {
    const std::vector<int> want(warp::size, warp::size * (warp::size + 1) / 2);
    std::printf("a full warp: %zu lanes wrong\n", count_wrong(totals_of(warp::size), want));
    print_values("1 to 6", totals_of(6));
    print_values("1 to 3", totals_of(3));
}

__global__ void pack_odd(const int *in, int *out) {
    const int value = in[threadIdx.x], at = place(value % 2 == 1);
    if (value % 2 == 1)
        out[at] = value;
}

std::vector<int> packed(const std::vector<int> &values) {
    DeviceBuffer<int> in(values), out(values.size());
    out.fill_bytes(0);
    pack_odd<<<1, values.size()>>>(in.data(), out.data());
    CUDA_CHECK_LAUNCH();
    return out.download();
}

void exercise_2() {
    const std::vector<int> few = {3, 1, 4, 1, 5, 9, 2, 6, 5, 8};
    print_values("values", few);
    print_values("packed", packed(few));

    const std::vector<int> many = seeded_integers<int>(warp::size, 1, 8);
    std::vector<int> want(warp::size);
    std::copy_if(many.begin(), many.end(), want.begin(), [](int value) { return value % 2 == 1; });
    std::printf("a full warp: %zu wrong\n", count_wrong(packed(many), want));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
