// Day 2: what does one SM do with a launch?
//
// Prints an SM's limits, asks the occupancy API how many blocks of each size fit on one, and checks
// the answers against those limits. It launches nothing and says nothing about speed (see day 10).
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o warp_slots warp_slots.cu
// Run: ./warp_slots
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <algorithm>

#include "../../kernels/check.cuh"
#include "../../kernels/grid.cuh"

// Never launched. It needs so few registers that only the SM's slots limit it.
__global__ void light_kernel(int *out) {
    out[global_thread()] = 1;
}

// snippet: slots
constexpr int lanes = 32;

// A warp never spans two blocks, so each block rounds up by itself.
constexpr int warp_slots(int blocks, int threads_per_block) {
    return blocks * ceil_div(threads_per_block, lanes);
}

static_assert(warp_slots(8, 16) == 8, "128 threads as 8 blocks of 16 take 8 slots");
static_assert(warp_slots(4, 32) == 4, "128 threads as 4 blocks of 32 take 4 slots");
static_assert(warp_slots(1, 48) == warp_slots(1, 64), "48 threads cost as much as 64");
// end snippet

void print_limits(const cudaDeviceProp &card) {
    std::printf("%s\n", card.name);
    std::printf("  SMs                      %d\n", card.multiProcessorCount);
    std::printf("  Warp size                %d\n", card.warpSize);
    std::printf("  Threads per block        %d\n", card.maxThreadsPerBlock);
    std::printf("  Resident threads per SM  %d\n", card.maxThreadsPerMultiProcessor);
    std::printf("  Resident warps per SM    %d\n",
                card.maxThreadsPerMultiProcessor / card.warpSize);
    std::printf("  Resident blocks per SM   %d\n", card.maxBlocksPerMultiProcessor);
    std::printf("  Registers per SM         %d\n", card.regsPerMultiprocessor);
    std::printf("  Shared memory per SM     %zu KiB\n", card.sharedMemPerMultiprocessor >> 10);
    std::printf("  Shared memory per block  %zu KiB (%zu KiB on request)\n",
                card.sharedMemPerBlock >> 10, card.sharedMemPerBlockOptin >> 10);
    std::printf("  L2 cache, for all SMs    %d KiB\n\n", card.l2CacheSize >> 10);
}

void print_row(const cudaDeviceProp &card, int threads) {
    // snippet: occupancy
    const int warps = warp_slots(1, threads);
    const int warp_cap = card.maxThreadsPerMultiProcessor / card.warpSize;
    int blocks = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, light_kernel, threads, 0));
    const int allowed = std::min(card.maxBlocksPerMultiProcessor, warp_cap / warps);
    check(blocks == allowed, "%d blocks of %d fit, but the caps give %d", blocks, threads, allowed);
    // end snippet
    std::printf("%7d %6d %11d %10d %9d %9d%%\n", threads, warps, warps * lanes - threads, blocks,
                blocks * warps, blocks * warps * 100 / warp_cap);
}

int main() {
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    print_limits(card);
    check(card.warpSize == lanes, "warps have %d lanes here, not %d", card.warpSize, lanes);

    std::printf("threads  warps  idle lanes  blocks/SM  warps/SM  occupancy\n");
    for (int threads : {16, 32, 48, 64, 128, 256, 512, 1024})
        print_row(card, threads);

    std::printf("\n128 threads as 8 blocks of 16 take %d warp slots\n", warp_slots(8, 16));
    std::printf("128 threads as 4 blocks of 32 take %d warp slots\n", warp_slots(4, 32));
    return finish_checks();
}
