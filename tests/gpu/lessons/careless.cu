// Checks nothing. The tests edit its constants into mistakes.
#include <cstdio>

constexpr int threads = 64;
constexpr int elements = 64;
constexpr int steps = 20000;

__global__ void spin(unsigned *values, int rounds) {
    unsigned value = threadIdx.x;
    for (int i = 0; i < rounds; i++)
        value = value * value + 12345;
    values[threadIdx.x] = value;
}

int main() {
    unsigned *values = nullptr;
    cudaMalloc(&values, elements * sizeof *values);
    for (int i = 0; i < 5; i++)
        spin<<<1, threads>>>(values, steps);
    cudaDeviceSynchronize();
    std::puts("PASS");
}
