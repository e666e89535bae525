// Matrix product on tensor cores, with half inputs and float sums: day 22. Call half_matmul.
//
// The kernel here uses WMMA, which every card from sm_75 on has. A Hopper card takes the faster one
// of half_matmul_hopper.cuh, if the program was built with -gencode arch=compute_90a,code=sm_90a.
#pragma once

#include <mma.h>

#include "half_matmul_hopper.cuh"
#include "half_tiles.cuh"

namespace wmma = nvcuda::wmma;

// A fragment is a 16 by 16 matrix that is spread over the registers of one warp.
// snippet: fragments
constexpr int fragment_side = 16;
using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
template <typename Sum> using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, Sum>;
// end snippet

// Four warps share a tile, and each keeps a patch of 4 by 4 fragments.
constexpr int wmma_threads = 128;
constexpr int wmma_patch = half_tile / 2 / fragment_side;
constexpr int wmma_depth = 32;

// The padding puts the rows of a fragment into different banks.
struct alignas(32) WmmaSlices {
    half a[half_tile][wmma_depth + halves_per_copy];
    half b[wmma_depth][half_tile + halves_per_copy];
};

// Adds one step's products to the patch whose corner is at row y and column x of the tile.
__device__ inline void multiply_fragments(FragmentC<float> (&sums)[wmma_patch][wmma_patch],
                                          const WmmaSlices &slices, int y, int x) {
#pragma unroll
    for (int k = 0; k < wmma_depth; k += fragment_side) {
        FragmentA a[wmma_patch];
        FragmentB b[wmma_patch];
#pragma unroll
        for (int i = 0; i < wmma_patch; i++) {
            wmma::load_matrix_sync(a[i], &slices.a[y + i * fragment_side][k],
                                   wmma_depth + halves_per_copy);
            wmma::load_matrix_sync(b[i], &slices.b[k][x + i * fragment_side],
                                   half_tile + halves_per_copy);
        }
#pragma unroll
        for (int i = 0; i < wmma_patch; i++)
#pragma unroll
            for (int j = 0; j < wmma_patch; j++)
                wmma::mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
    }
}

__global__ void __launch_bounds__(wmma_threads)
    half_matmul_fragments(const half *a, const half *b, float *c, int n, int k) {
    __shared__ WmmaSlices slices[2];
    const size_t top = half_tile_top(n), left = half_tile_left(n);
    const int warp = threadIdx.x / 32, y = warp / 2 * half_tile / 2, x = warp % 2 * half_tile / 2;

    const auto start_step = [&](int step) {
        const size_t start = step * wmma_depth;
        WmmaSlices &to = slices[step % 2];
        if (start < k) {
            start_copy<wmma_threads, half_tile, wmma_depth>(
                a + top * k + start, k, [&](int row, int column) { return &to.a[row][column]; });
            start_copy<wmma_threads, wmma_depth, half_tile>(
                b + start * n + left, n, [&](int row, int column) { return &to.b[row][column]; });
        }
        __pipeline_commit();
    };

    FragmentC<float> sums[wmma_patch][wmma_patch];
#pragma unroll
    for (int i = 0; i < wmma_patch; i++)
#pragma unroll
        for (int j = 0; j < wmma_patch; j++)
            wmma::fill_fragment(sums[i][j], 0.0f);

    start_step(0);
    for (int step = 0; step < k / wmma_depth; step++) {
        __pipeline_wait_prior(0);
        __syncthreads(); // This step's slices are whole, and nobody reads the last step's.
        start_step(step + 1);
        multiply_fragments(sums, slices[step % 2], y, x);
    }

    float *patch = c + (top + y) * n + left + x;
#pragma unroll
    for (int i = 0; i < wmma_patch; i++)
#pragma unroll
        for (int j = 0; j < wmma_patch; j++)
            wmma::store_matrix_sync(patch + (static_cast<size_t>(i) * n + j) * fragment_side,
                                    sums[i][j], n, wmma::mem_row_major);
}

// As half_matmul, with WMMA on any card.
inline void half_matmul_wmma(const half *a, const half *b, float *c, int m, int n, int k) {
    const unsigned tiles = half_tiles(m, n, k);
    if (tiles == 0)
        return;
    half_matmul_fragments<<<tiles, wmma_threads>>>(a, b, c, n, k);
    CUDA_CHECK_LAUNCH();
}

// Queues C = A B, where A is m by k and B is k by n. All are row-major and 32-byte aligned, and
// the sizes are whole tiles: see half_tiles.cuh.
inline void half_matmul(const half *a, const half *b, float *c, int m, int n, int k) {
    if (has_wgmma())
        half_matmul_wgmma(a, b, c, m, n, k);
    else
        half_matmul_wmma(a, b, c, m, n, k);
}
