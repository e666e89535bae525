// Day 16: can every prefix sum come from one pass over the data?
//
// Scans an array of unsigned integers with a block scan and a second pass that adds each block's
// offset, then in a single pass in which tiles look back at their predecessors. Every element is
// checked. It covers inclusive sums only. The optional argument is the number of elements.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o scan scan.cu
// Run: ./scan
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reference.cuh"
#include "../../kernels/scan.cuh"
#include "../../kernels/timing.cuh"

constexpr int threads = 256;

// snippet: block-scan
__global__ void scan_blocks(const unsigned *in, unsigned *out, size_t n, unsigned *block_sums) {
    __shared__ unsigned sums[threads];
    const size_t i = global_thread();
    unsigned sum = i < n ? in[i] : 0;
    for (unsigned gap = 1; gap < threads; gap *= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= gap)
            sum += sums[threadIdx.x - gap];
        __syncthreads(); // Everyone has read before anyone writes again.
    }
    if (i < n)
        out[i] = sum;
    if (threadIdx.x == threads - 1)
        block_sums[blockIdx.x] = sum;
}
// end snippet

__global__ void add_offsets(unsigned *out, size_t n, const unsigned *scanned_block_sums) {
    const size_t i = global_thread();
    if (blockIdx.x > 0 && i < n)
        out[i] += scanned_block_sums[blockIdx.x - 1];
}

// Room for the block sums of every level.
size_t levels_scratch_size(size_t n) {
    const size_t blocks = ceil_div(n, threads);
    return blocks == 1 ? 1 : blocks + levels_scratch_size(blocks);
}

// snippet: levels
void scan_by_levels(const unsigned *in, unsigned *out, size_t n, unsigned *block_sums) {
    const unsigned blocks = ceil_div(n, threads);
    scan_blocks<<<blocks, threads>>>(in, out, n, block_sums);
    CUDA_CHECK_LAUNCH();
    if (blocks == 1)
        return;
    scan_by_levels(block_sums, block_sums, blocks, block_sums + blocks);
    add_offsets<<<blocks, threads>>>(out, n, block_sums);
    CUDA_CHECK_LAUNCH();
}
// end snippet

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 1 << 24, 1 << 28);
    const std::vector<unsigned> values = seeded_integers<unsigned>(n, 1, 4);
    const std::vector<unsigned> scanned = reference::scan(values);
    DeviceBuffer<unsigned> in(values), out(n), block_sums(levels_scratch_size(n));
    DeviceBuffer<TileStatus> status(scan_scratch_size<threads, 1>(n)); // Small tiles need most.

    const auto measure = [&](const char *name, const std::vector<unsigned> &want, auto launch) {
        out.poison();
        const double ms = time_ms(launch, 2);
        check_equal(out.download(), want, name);
        std::printf("%-28s %8.1f GB/s\n", name, giga_per_second(2.0 * in.bytes(), ms));
    };

    std::printf("%d words, whose last prefix sum is %u\n\n", n, scanned.back());
    measure("plain copy", values, [&] {
        CUDA_CHECK(cudaMemcpyAsync(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice));
    });
    measure("block scans, then offsets", scanned,
            [&] { scan_by_levels(in.data(), out.data(), n, block_sums.data()); });
    measure("single pass, small tiles", scanned,
            [&] { scan<threads, 1>(in.data(), out.data(), n, status.data()); });
    measure("single pass, large tiles", scanned,
            [&] { scan(in.data(), out.data(), n, status.data()); });
    return finish_checks();
}
