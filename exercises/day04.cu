// Worksheet for day 4. The questions are in lessons/day04-indexing/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=04

#include "exercise.cuh"

struct Owner {
    int block, thread, warp, lane;
};

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The owner of element 1337, in blocks of 100 threads.
constexpr Owner owner = {0, 0, 0, 0};

// 2. Cover n elements with as few blocks as will do, and write no others.
int blocks_for(int n, int threads) {
    return n / threads;
}

__global__ void number(int *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}

#endif

__global__ void find(Owner wanted, int *element) {
    const int block = blockIdx.x, thread = threadIdx.x;
    if (block == wanted.block && thread == wanted.thread && thread / warpSize == wanted.warp &&
        thread % warpSize == wanted.lane)
        *element = block * blockDim.x + thread;
}

void exercise_1() {
    DeviceBuffer<int> element(1);
    element.poison();
    find<<<20, 100>>>(owner, element.data());
    CUDA_CHECK_LAUNCH();
    const int found = element.download()[0];
    std::printf("block %d, thread %d, warp %d, lane %d ", owner.block, owner.thread, owner.warp,
                owner.lane);
    if (found < 0)
        std::printf("is no thread of this launch\n");
    else
        std::printf("owns element %d\n", found);
}

void exercise_2() {
    for (int n : {2000, 2048, 2049}) {
        DeviceBuffer<int> out(n);
        out.poison();
        const int blocks = blocks_for(n, 256);
        number<<<blocks, 256>>>(out.data(), n);
        CUDA_CHECK_LAUNCH();
        std::vector<int> want(n);
        for (int i = 0; i < n; i++)
            want[i] = i;
        std::printf("%d elements: %d blocks, %zu wrong\n", n, blocks,
                    count_wrong(out.download(), want));
    }
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
