// Day 22's matrix product with Hopper's own instruction, wgmma. Four warps, a "warpgroup", multiply
// straight from shared memory, and go on while the tensor cores work.
//
// Ask has_wgmma before you call half_matmul_wgmma. The instruction exists only in a build with
// -gencode arch=compute_90a,code=sm_90a, and only on a card of compute capability 9.0.
#pragma once

#include <cstdint>

#include "half_tiles.cuh"

// Two warpgroups share a tile. Each computes 64 of its rows, which is 64 sums per thread.
constexpr int wgmma_threads = 256;
constexpr int wgmma_rows = 64;
constexpr int wgmma_depth = 16;
constexpr int wgmma_sums = half_tile * half_tile / wgmma_threads;
constexpr int wgmma_stages = 3;

// 64 rows of 128 bytes, in the order that wgmma reads. There is no padding: in each row the 16-byte
// pieces trade places, so that a column of them still covers all the banks.
// snippet: swizzle
struct alignas(1024) Panel {
    half rows[64][64];

    __device__ half *place(int row, int column) {
        return &rows[row][(column / halves_per_copy ^ row % 8) * halves_per_copy];
    }
};
// end snippet

// One step's slices: A's upper and lower rows, and B's left and right columns.
struct WgmmaSlices {
    Panel a[2], b[2];
};

#if defined(__CUDA_ARCH__) && defined(__CUDA_ARCH_FEAT_SM90_ALL)
__constant__ bool built_with_wgmma = true;

// Tells wgmma where a matrix lies: its address, the bytes from one panel to the next and from one
// group of eight rows to the next, all in units of 16 bytes, and that rows are swizzled.
__device__ inline uint64_t descriptor(const half *first) {
    constexpr uint64_t panel = sizeof(Panel) / 16, eight_rows = 8 * 128 / 16, swizzled = 1;
    return __cvta_generic_to_shared(first) / 16 % (1 << 14) | panel << 16 | eight_rows << 32 |
           swizzled << 62;
}

#define FOUR_SUMS(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN_SUMS(i) FOUR_SUMS(i), FOUR_SUMS(i + 4), FOUR_SUMS(i + 8), FOUR_SUMS(i + 12)
#define ALL_SUMS SIXTEEN_SUMS(0), SIXTEEN_SUMS(16), SIXTEEN_SUMS(32), SIXTEEN_SUMS(48)

// Starts sums += A B for this warpgroup's rows, in four instructions of 64 by 128 by 16. The last
// five operands say: keep the sums, negate neither matrix, and both are row-major.
__device__ inline void start_products(float (&sums)[wgmma_sums], const WgmmaSlices &slices) {
    asm volatile("wgmma.fence.sync.aligned;" : ALL_SUMS::"memory");
#pragma unroll
    for (int k = 0; k < half_depth; k += wgmma_depth)
        asm volatile(
            "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
            "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
            "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
            "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
            "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
            "%64, %65, 1, 1, 1, 0, 1;"
            : ALL_SUMS
            : "l"(descriptor(&slices.a[threadIdx.x / 128].rows[0][k])),
              "l"(descriptor(slices.b[0].rows[k])));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Naming the sums keeps the compiler from reading them earlier.
__device__ inline void wait_for_products(float (&sums)[wgmma_sums]) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory");
}

#undef ALL_SUMS
#undef SIXTEEN_SUMS
#undef FOUR_SUMS

// wgmma reads shared memory by a path of its own, which a barrier alone doesn't order.
__device__ inline void publish_copies() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
#else
__constant__ bool built_with_wgmma = false;

__device__ inline void start_products(float (&)[wgmma_sums], const WgmmaSlices &) {
    __trap();
}
__device__ inline void wait_for_products(float (&)[wgmma_sums]) {}
__device__ inline void publish_copies() {}
#endif

__global__ void __launch_bounds__(wgmma_threads, 2)
    half_matmul_warpgroups(const half *a, const half *b, float *c, int n, int k) {
    extern __shared__ WgmmaSlices stages[];
    const size_t top = half_tile_top(n), left = half_tile_left(n);

    const auto start_step = [&](unsigned step) {
        const size_t start = step * half_depth;
        WgmmaSlices &to = stages[step % wgmma_stages];
        if (start < k) {
#pragma unroll
            for (int i = 0; i < 2; i++) {
                start_copy<wgmma_threads, 64, 64>(
                    a + (top + i * wgmma_rows) * k + start, k,
                    [&](int row, int column) { return to.a[i].place(row, column); });
                start_copy<wgmma_threads, 64, 64>(
                    b + start * n + left + i * 64, n,
                    [&](int row, int column) { return to.b[i].place(row, column); });
            }
        }
        __pipeline_commit();
    };

    // snippet: warpgroups
    float sums[wgmma_sums] = {};
    start_step(0);
    start_step(1);
    for (unsigned step = 0; step < k / half_depth; step++) {
        __pipeline_wait_prior(1); // This step's copies are done; the next step's needn't be.
        publish_copies();
        __syncthreads();
        start_products(sums, stages[step % wgmma_stages]);
        start_step(step + 2); // Into the stage that the last step has finished with.
        wait_for_products(sums);
    }
    // end snippet

    // A warp holds 16 rows. Of each 8 columns, a lane has two neighbours in one row, and the two
    // that lie 8 rows below them.
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    float *first = c + (top + warp * 16 + lane / 4) * n + left + lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < wgmma_sums; i += 2) {
        const size_t row = i % 4 == 0 ? 0 : 8;
        *reinterpret_cast<float2 *>(first + row * n + i / 4 * 8) =
            make_float2(sums[i], sums[i + 1]);
    }
}

// Whether the code that the driver chose for this card has wgmma.
inline bool has_wgmma() {
    static const bool answer = [] {
        bool built = false;
        CUDA_CHECK(cudaMemcpyFromSymbol(&built, built_with_wgmma, sizeof built));
        return built;
    }();
    return answer;
}

// As half_matmul in half_matmul.cuh.
inline void half_matmul_wgmma(const half *a, const half *b, float *c, int m, int n, int k) {
    constexpr int shared_bytes = wgmma_stages * sizeof(WgmmaSlices);
    const unsigned tiles = half_tiles(m, n, k);
    if (tiles == 0)
        return;
    CUDA_CHECK(cudaFuncSetAttribute(half_matmul_warpgroups,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    half_matmul_warpgroups<<<tiles, wgmma_threads, shared_bytes>>>(a, b, c, n, k);
    CUDA_CHECK_LAUNCH();
}
