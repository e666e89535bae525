// Worksheet for day 15. The questions are in lessons/day15-reduction/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=15
// Warp sizes: 32 64

#include <climits>

#include "../kernels/warp.cuh"

#include "exercise.cuh"

constexpr int threads = 512;

// Whether a thread adds in the round with this gap, in each of the day's two trees.
bool scattered(int thread, int gap) {
    return thread % (2 * gap) == 0;
}

bool packed(int thread, int gap) {
    return thread < gap;
}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How many warps of 32 have a thread that adds, in the round with this gap.
int busy_warps(bool (*adds)(int thread, int gap), int gap) {
    return 0;
}

// 2. *result = the largest of the block's values.
__global__ void block_max(const int *values, int *result) {
    __shared__ int maxima[threads / warp::size];
    const auto warp_max = [](int value) { // Lane 0 gets the answer.
        for (int delta = 16; delta > 0; delta /= 2)
            value = max(value, warp::shuffle_down(value, delta));
        return value;
    };
    int value = warp_max(values[threadIdx.x]);
    if (warp::lane() == 0)
        maxima[warp::index()] = value;
    __syncthreads();
    if (warp::index() == 0)
        value = warp_max(warp::lane() < threads / warp::size ? maxima[warp::lane()] : 0);
    if (threadIdx.x == 0)
        *result = value;
}

#endif

void print_rounds(const char *name, bool (*adds)(int, int), const std::vector<int> &gaps) {
    int total = 0;
    std::printf("%-10s", name);
    for (int gap : gaps) {
        const int warps = busy_warps(adds, gap);
        std::printf(" %2d", warps);
        total += warps;
    }
    std::printf(", in all %d\n", total);
}

void exercise_1() {
    print_rounds("scattered", scattered, {1, 2, 4, 8, 16, 32, 64, 128, 256});
    print_rounds("packed", packed, {256, 128, 64, 32, 16, 8, 4, 2, 1});
}

void exercise_2() {
    for (int first : {0, -1000}) {
        std::vector<int> values(threads);
        for (int i = 0; i < threads; i++)
            values[i] = first + i;
        DeviceBuffer<int> in(values), result(1);
        result.poison();
        block_max<<<1, threads>>>(in.data(), result.data());
        CUDA_CHECK_LAUNCH();
        std::printf("from %d to %d: %d\n", values.front(), values.back(), result.download()[0]);
    }
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
