// Worksheet for day 19. The questions are in lessons/day19-divergence/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=19
// Warp sizes: 32 64

#include <set>

#include "../kernels/warp.cuh"

#include "exercise.cuh"

constexpr int threads = 256;

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The passes that the block's warps of 32 make in all. paths[t] is the path of thread t.
int passes(const std::vector<int> &paths) {
    return 0;
}

// 2. The element, from 0 to 255, that this thread handles.
__device__ int element_of(int thread) {
    return thread;
}

#endif

void exercise_1() {
    const auto show = [](const char *name, auto path_of) {
        std::vector<int> paths;
        for (int t = 0; t < threads; t++)
            paths.push_back(path_of(t));
        std::printf("%-12s %2d passes\n", name, passes(paths));
    };
    show("t / 32 % 4", [](int t) { return t / 32 % 4; });
    show("t % 32 == 0", [](int t) { return t % 32 == 0; });
    show("t < 8", [](int t) { return t < 8; });
    show("t < 200", [](int t) { return t < 200; });
    show("t % 4", [](int t) { return t % 4; });
}

__global__ void count_paths(int *visits, int *most_paths) {
    const int element = element_of(threadIdx.x);
    int taken = 0;
    for (int path = 0; path < 4; path++)
        taken += warp::any(element % 4 == path);
    atomicMax(most_paths, taken);
    atomicAdd(&visits[element], 1);
}

void exercise_2() {
    DeviceBuffer<int> visits(threads), most_paths(1);
    visits.fill_bytes(0);
    most_paths.fill_bytes(0);
    count_paths<<<1, threads>>>(visits.data(), most_paths.data());
    CUDA_CHECK_LAUNCH();
    std::printf("most paths in a warp: %d\n", most_paths.download()[0]);
    std::printf("elements not handled exactly once: %zu\n",
                count_wrong(visits.download(), std::vector<int>(threads, 1)));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
