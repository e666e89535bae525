// Prints nothing that depends on the last bits of its results.
#include <cmath>
#include <cstdio>

constexpr int count = 4096;

__global__ void roots(float *values) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = sinf(0.001f * i) / sqrtf(i + 3.0f);
}

int main() {
    static float values[count];
    float *on_device = nullptr;
    cudaMalloc(&on_device, sizeof values);
    roots<<<count / 256, 256>>>(on_device);
    cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
    int close = 0;
    for (int i = 0; i < count; i++)
        close += std::fabs(values[i] - std::sin(0.001 * i) / std::sqrt(i + 3.0)) < 1e-4;
    std::printf("%d of %d are close\n", close, count);
    return close != count;
}
