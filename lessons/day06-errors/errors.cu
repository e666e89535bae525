// Day 6: where does a failed launch show up?
//
// Makes two mistakes on purpose: a block that is too large, which the launch refuses, and a write
// through a null pointer, which only a later call can report. It prints what each call returned,
// and exits 0 if each mistake surfaced where it should. It does not recover from the second.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o errors errors.cu
// Run: ./errors
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/check.cuh"

__global__ void store(int *target, int value) {
    if (threadIdx.x == 0)
        *target = value;
}

cudaError_t show(const char *call, cudaError_t status) {
    std::printf("  %-26s -> %s\n", call, cudaGetErrorName(status));
    return status;
}

#define SHOW(call) show(#call, (call))

int read_back(const int *target) {
    int value = 0;
    CUDA_CHECK(cudaMemcpy(&value, target, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

void refused_launch(int *target, int most_threads) {
    std::printf("A block of %d threads, where the limit is %d:\n", most_threads + 1, most_threads);
    // snippet: refused
    store<<<1, most_threads + 1>>>(target, 1);
    const cudaError_t waited = SHOW(cudaDeviceSynchronize());
    const cudaError_t peeked = SHOW(cudaPeekAtLastError());
    const cudaError_t taken = SHOW(cudaGetLastError());
    const cudaError_t afterwards = SHOW(cudaGetLastError());
    // end snippet
    check(waited == cudaSuccess, "waiting reported a launch that was never queued");
    // Which of the two codes it is depends on the toolkit.
    check(taken == cudaErrorInvalidConfiguration || taken == cudaErrorInvalidValue,
          "the launch was not refused for its configuration");
    check(peeked == taken, "peeking cleared the status");
    check(afterwards == cudaSuccess, "taking the status did not clear it");
    check(read_back(target) == 0, "the refused kernel ran");

    store<<<1, most_threads>>>(target, 2);
    CUDA_CHECK_LAUNCH();
    const int stored = read_back(target);
    std::printf("A block of %d threads then runs, and stores %d\n", most_threads, stored);
    check(stored == 2, "the context did not survive a refused launch");
}

void faulting_kernel() {
    std::printf("\nA kernel that writes through a null pointer:\n");
    // snippet: fault
    store<<<1, 1>>>(nullptr, 3);
    const cudaError_t launched = SHOW(cudaGetLastError());
    const cudaError_t waited = SHOW(cudaDeviceSynchronize());
    const cudaError_t taken = SHOW(cudaGetLastError());
    int *fresh = nullptr;
    const cudaError_t unrelated = SHOW(cudaMalloc(&fresh, 4));
    // end snippet
    check(launched == cudaSuccess, "the launch itself reported the fault (is it blocking?)");
    check(waited != cudaSuccess, "waiting did not report the fault");
    check(taken == waited && unrelated == waited, "the fault did not stick to the context");
}

int main() {
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    int *target = nullptr;
    CUDA_CHECK(cudaMalloc(&target, sizeof *target));
    CUDA_CHECK(cudaMemset(target, 0, sizeof *target));
    refused_launch(target, card.maxThreadsPerBlock);
    CUDA_CHECK(cudaFree(target));

#ifndef GPUREC_HOST    // The host back end would report the stray write as a fault of its own.
    faulting_kernel(); // Last, because no CUDA call works after it.
#endif
    return finish_checks();
}
