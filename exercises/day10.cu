// Worksheet for day 10. The questions are in lessons/day10-block-sweep/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=10

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The bytes that one SM waits for, when each thread has two loads of `load_bytes` under way.
int bytes_in_flight(int threads, int load_bytes) {
    return 0;
}

// 2. Doubles n floats, four to a thread.
__global__ void double_quads(float *values, size_t n) {
    const size_t first = 4 * global_thread();
    if (first < n) {
        float4 &quad = *reinterpret_cast<float4 *>(values + first);
        quad = make_float4(2 * quad.x, 2 * quad.y, 2 * quad.z, 2 * quad.w);
    }
}

#endif

void exercise_1() {
    for (int threads : {16, 32, 48, 64, 256})
        std::printf("%3d threads: %5d bytes with float, %5d with float4\n", threads,
                    bytes_in_flight(threads, 4), bytes_in_flight(threads, 16));
}

void exercise_2() {
    for (size_t n : {1000, 1001, 1003, 2}) {
        std::vector<float> want = seeded_fractions(n, 1);
        DeviceBuffer<float> values(want);
        for (float &value : want)
            value *= 2;
        double_quads<<<ceil_div(n, 4 * 64), 64>>>(values.data(), n);
        CUDA_CHECK_LAUNCH();
        std::printf("%4zu floats: %zu wrong\n", n, count_wrong(values.download(), want));
    }
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
