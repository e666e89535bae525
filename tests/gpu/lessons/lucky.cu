// Ends well on most cards, though each kernel has a bug.
#include <cstdio>

constexpr int lanes = 32;

__global__ void add_to_unset(int *total) {
    atomicAdd(total, 1);
}

// One warp, which happens to stay in step without a barrier.
__global__ void reverse(int *out) {
    __shared__ volatile int staged[lanes];
    staged[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = staged[lanes - 1 - threadIdx.x];
}

__global__ void logarithm(float *out) {
    out[threadIdx.x] = logf(threadIdx.x);
}

int main() {
    int *total = nullptr, *reversed = nullptr;
    float *logarithms = nullptr, copy[lanes];
    cudaMalloc(&total, sizeof *total);
    cudaMalloc(&reversed, lanes * sizeof *reversed);
    cudaMalloc(&logarithms, sizeof copy);
    add_to_unset<<<1, lanes>>>(total);
    reverse<<<1, lanes>>>(reversed);
    logarithm<<<1, lanes>>>(logarithms);
    cudaMemcpy(copy, logarithms, sizeof copy, cudaMemcpyDeviceToHost);
    std::puts("done");
}
