// Day 1: what card is this?
//
// Prints the properties that later days depend on, then launches a first kernel whose threads
// greet with device printf and sign a list that the host checks. It times nothing.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o hello_gpu hello_gpu.cu
// Run: ./hello_gpu
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/check.cuh"

constexpr int threads = 4;

// snippet: kernel
__device__ int signatures[threads];

__global__ void hello() {
    printf("Hello from thread %u of %u in block %u\n", threadIdx.x, blockDim.x, blockIdx.x);
    signatures[threadIdx.x] = threadIdx.x + 1;
}
// end snippet

void print_properties(const cudaDeviceProp &card) {
    std::printf("Device:               %s\n", card.name);
#ifndef GPUREC_HOST // An emulation has no hardware to describe.
    std::printf("Compute capability:   %d.%d\n", card.major, card.minor);
    std::printf("SMs:                  %d\n", card.multiProcessorCount);
    std::printf("Global memory:        %zu GiB\n", card.totalGlobalMem >> 30);
    std::printf("Memory bus:           %d bits\n", card.memoryBusWidth);
    std::printf("L2 cache:             %d KiB\n", card.l2CacheSize >> 10);
#endif
    std::printf("Warp size:            %d\n", card.warpSize);
    std::printf("Threads per block:    up to %d\n\n", card.maxThreadsPerBlock);
}

int main() {
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    print_properties(card);

    // snippet: launch
    hello<<<1, threads>>>();
    CUDA_CHECK_LAUNCH();
    CUDA_CHECK(cudaDeviceSynchronize()); // Waits for the kernel, and prints what it buffered.
    // end snippet

    int signed_by[threads];
    CUDA_CHECK(cudaMemcpyFromSymbol(signed_by, signatures, sizeof signed_by));
    for (int thread = 0; thread < threads; thread++)
        check(signed_by[thread] == thread + 1, "thread %d did not run", thread);
    return finish_checks();
}
