// Worksheet for day 3. The questions are in lessons/day03-vector-add/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=03

#include "exercise.cuh"

__global__ void double_each(int *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 2;
}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. out = in, backwards, with any grid.
__global__ void reverse(const int *in, int *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[n - 1 - i];
}

// 2. Doubles every value on the device, with the kernel double_each.
void double_on_device(std::vector<int> &values) {}

#endif

void exercise_1() {
    const std::vector<int> values = seeded_integers<int>(1000, 1, 20);
    const std::vector<int> want(values.rbegin(), values.rend());
    DeviceBuffer<int> in(values), out(values.size());
    const int grids[][2] = {{1, 1}, {3, 32}, {16, 128}};
    for (const auto &[blocks, threads] : grids) {
        out.poison();
        reverse<<<blocks, threads>>>(in.data(), out.data(), 1000);
        CUDA_CHECK_LAUNCH();
        std::printf("<<<%d, %d>>>: %zu wrong\n", blocks, threads,
                    count_wrong(out.download(), want));
    }
}

void exercise_2() {
    std::vector<int> values = {1, 2, 3, 4, 5, 6, 7, 8};
    double_on_device(values);
    print_values("doubled", values);
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
