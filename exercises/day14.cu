// Worksheet for day 14. The questions are in lessons/day14-histogram/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=14

#include "../kernels/reference.cuh"

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. Adds the counts of n bytes to 256 bins, with blocks of any size.
__global__ void count_in_shared(const unsigned char *in, size_t n, unsigned *bins) {
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = global_thread(); i < n; i += grid_threads())
        atomicAdd(&counts[in[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

// 2. How many atomics on global memory count_in_shared makes, with blocks of 256.
int global_atomics(int n, int bytes_per_thread) {
    return 0;
}

#endif

void exercise_1() {
    const std::vector<unsigned char> values = seeded_integers<unsigned char>(10000, 1, 8);
    DeviceBuffer<unsigned char> in(values);
    DeviceBuffer<unsigned> bins(256);
    for (int threads : {256, 64, 1000}) {
        bins.fill_bytes(0);
        count_in_shared<<<3, threads>>>(in.data(), in.size(), bins.data());
        CUDA_CHECK_LAUNCH();
        std::printf("blocks of %4d: %zu bins wrong\n", threads,
                    count_wrong(bins.download(), reference::histogram(values)));
    }
}

void exercise_2() {
    for (int bytes : {1, 16, 128})
        std::printf("%3d per thread: %8d atomics\n", bytes, global_atomics(1 << 26, bytes));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
