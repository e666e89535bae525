// Four kinds of kernel in fourteen sizes each, from a microsecond to a millisecond.
#include <cstdio>

__device__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __global__ void scale(float *values) {
    values[global_index()] *= 0.5f;
}

__global__ void iterate(float *values) {
    float value = values[global_index()];
    for (int i = 0; i < 200; i++)
        value = value * 0.999f + 0.5f;
    values[global_index()] = value;
}

namespace {
__global__ void gather(const float *values, float *gathered, int mask) {
    gathered[global_index()] = values[(global_index() * 97u) & mask];
}
} // namespace

__global__ void tally(unsigned *bins) {
    atomicAdd(&bins[global_index() % 1024], 1);
}

int main() {
    constexpr int threads = 256, sizes = 14, most = threads << (sizes + 1);
    float *values = nullptr, *gathered = nullptr;
    unsigned *bins = nullptr;
    cudaMalloc(&values, most * sizeof(float));
    cudaMalloc(&gathered, most * sizeof(float));
    cudaMalloc(&bins, 1024 * sizeof(unsigned));
    cudaMemset(values, 0, most * sizeof(float));
    cudaMemset(bins, 0, 1024 * sizeof(unsigned));
    for (int size = 0; size < sizes; size++) {
        const int blocks = 4 << size;
        // Half of the series rest on a single launch, as most lessons' do.
        for (int launch = 0; launch < (size % 2 ? 5 : 1); launch++) {
            scale<<<blocks, threads>>>(values);
            iterate<<<blocks, threads>>>(values);
            gather<<<blocks, threads>>>(values, gathered, blocks * threads - 1);
            tally<<<blocks, threads>>>(bins);
        }
    }
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
