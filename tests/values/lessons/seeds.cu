// Draws its inputs from three kinds of seed, and waits on a clock. The edit changes the kernel.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#define EDITED 0
__global__ void scale(int *values) {
    values[threadIdx.x] *= EDITED ? 3 : 2;
}
int main() {
    using Clock = std::chrono::steady_clock;
    for (auto end = Clock::now() + std::chrono::milliseconds(20); Clock::now() < end;) {
    }
    srand(time(nullptr));
    std::mt19937 by_device(std::random_device{}()),
        by_clock(Clock::now().time_since_epoch().count());
    int *values, host[96];
    for (int i = 0; i < 96; i++)
        host[i] = 1 + (i % 3 == 0 ? rand() : i % 3 == 1 ? by_device() : by_clock()) % 1000;
    cudaMalloc(&values, sizeof host);
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    scale<<<1, 96>>>(values);
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    printf("first values: %d %d %d\n", host[0], host[1], host[2]);
}
