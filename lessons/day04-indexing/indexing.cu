// Day 4: which thread owns element 1337 of 2000?
//
// Each thread signs its element with its block, thread, warp and lane, under three launch shapes,
// one of them too small. Every element is checked against the index formula. It times nothing.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o indexing indexing.cu
// Run: ./indexing
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/grid.cuh"

constexpr int count = 2000;
constexpr int watched = 1337;
constexpr int lanes = 32;

struct Owner {
    int block, thread, warp, lane;

    constexpr bool operator==(const Owner &other) const {
        return block == other.block && thread == other.thread && warp == other.warp &&
               lane == other.lane;
    }
};

constexpr Owner nobody = {-1, -1, -1, -1}; // What a poisoned buffer holds.

// snippet: kernel
__global__ void sign(Owner *owners, int n) {
    const int block = blockIdx.x, thread = threadIdx.x;
    const int i = block * blockDim.x + thread;
    if (i < n)
        owners[i] = {block, thread, thread / warpSize, thread % warpSize};
}
// end snippet

// snippet: formula
constexpr Owner owner_of(int i, int threads) {
    return {i / threads, i % threads, i % threads / lanes, i % threads % lanes};
}

static_assert(count / 256 == 7 && count - 7 * 256 == 208, "rounding down leaves 208 unwritten");
static_assert(ceil_div(count, 256) == 8 && 8 * 256 - count == 48, "rounding up idles 48 threads");
static_assert(owner_of(watched, 256) == Owner{5, 57, 1, 25});
static_assert(owner_of(watched, 1024) == Owner{1, 313, 9, 25});
// end snippet

void try_shape(int blocks, int threads) {
    DeviceBuffer<Owner> device_owners(count);
    device_owners.poison();
    sign<<<blocks, threads>>>(device_owners.data(), count);
    CUDA_CHECK_LAUNCH();
    const std::vector<Owner> &owners = device_owners.download();

    const int launched = blocks * threads;
    std::vector<Owner> want(count);
    int unwritten = 0;
    for (int i = 0; i < count; i++) {
        want[i] = i < launched ? owner_of(i, threads) : nobody;
        unwritten += owners[i] == nobody;
    }
    check_equal(owners, want, "owners");

    const Owner &owner = owners[watched];
    std::printf("%d blocks of %d: %d threads, %d idle, %d elements unwritten\n", blocks, threads,
                launched, launched - (count - unwritten), unwritten);
    std::printf("  element %d: block %d, thread %d, warp %d, lane %d\n", watched, owner.block,
                owner.thread, owner.warp, owner.lane);
}

int main() {
    try_shape(count / 256, 256);
    try_shape(ceil_div(count, 256), 256);
    try_shape(ceil_div(count, 1024), 1024);
    return finish_checks();
}
