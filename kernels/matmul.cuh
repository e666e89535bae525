// FP32 matrix product with the sums in registers: the last step of day 17. No tensor cores.
#pragma once

#include "check.cuh"
#include "grid.cuh"

// A block computes a tile of C, taking `depth` of the inner dimension per step. Its threads form a
// square, and each computes a patch of the tile.
constexpr int matmul_tile = 128;
constexpr int matmul_depth = 16;
constexpr int matmul_patch = 8;
constexpr int matmul_side = matmul_tile / matmul_patch;
constexpr int matmul_threads = matmul_side * matmul_side;
// How many quads of each slice a thread fetches for the block.
constexpr int matmul_quads = matmul_tile * matmul_depth / 4 / matmul_threads;

// A row-major matrix. With Whole, the caller promises aligned rows and no access past an edge.
// Without it, elements past an edge read as zero and are not written.
template <bool Whole, typename Float> struct Matrix {
    Float *data;
    int rows, columns;

    __device__ Float *at(int row, int column) const {
        return data + static_cast<size_t>(row) * columns + column;
    }
    __device__ float load(int row, int column) const {
        return row < rows && column < columns ? *at(row, column) : 0;
    }
    __device__ float4 load_quad(int row, int column) const {
        if constexpr (Whole)
            return *reinterpret_cast<const float4 *>(at(row, column));
        else
            return make_float4(load(row, column), load(row, column + 1), load(row, column + 2),
                               load(row, column + 3));
    }
    __device__ void store_quad(int row, int column, const float *values) const {
        if constexpr (Whole) {
            // This store needs four neighbouring registers. Adding zero lets the compiler take
            // fresh ones, and keep the sums in whichever suit the main loop.
            *reinterpret_cast<float4 *>(at(row, column)) =
                make_float4(values[0] + 0.0f, values[1] + 0.0f, values[2] + 0.0f, values[3] + 0.0f);
        } else {
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (row < rows && column + i < columns)
                    *at(row, column + i) = values[i];
        }
    }
};

// One step's slices of A and B in shared memory. A is stored transposed, so that a thread reads
// four of its rows with one load; the padding spreads the transposing stores over the banks.
struct alignas(16) Slices {
    float a[matmul_depth][matmul_tile + 4];
    float b[matmul_depth][matmul_tile];
};

// Where, along one side of the tile, line i of a thread's patch lies. The threads take turns, four
// lines each, so that neighbours read neighbouring quads and no bank is asked twice.
__device__ constexpr int place_in_tile(int thread, int i) {
    return (i / 4 * matmul_side + thread) * 4 + i % 4;
}

// Copies a thread's part of one line of a slice into registers, 16 bytes at a time.
__device__ inline void read_line(float (&values)[matmul_patch], const float *line, int thread) {
#pragma unroll
    for (int i = 0; i < matmul_patch; i += 4) {
        const float4 quad = *reinterpret_cast<const float4 *>(line + place_in_tile(thread, i));
        values[i] = quad.x;
        values[i + 1] = quad.y;
        values[i + 2] = quad.z;
        values[i + 3] = quad.w;
    }
}

// snippet: outer-products
__device__ inline void multiply_slices(float (&sums)[matmul_patch][matmul_patch],
                                       const Slices &slices, int y, int x) {
#pragma unroll
    for (int k = 0; k < matmul_depth; k++) {
        float a[matmul_patch], b[matmul_patch];
        read_line(a, slices.a[k], y);
        read_line(b, slices.b[k], x);
#pragma unroll
        for (int j = 0; j < matmul_patch; j++)
#pragma unroll
            for (int step = 0; step < matmul_patch; step++) {
                const int i = j % 2 == 0 ? step : matmul_patch - 1 - step; // Down, then up.
                sums[i][j] += a[i] * b[j];
            }
    }
}
// end snippet

// The bounds hold a thread to 128 registers, so that one block computes while another waits.
template <bool Whole>
__global__ void __launch_bounds__(matmul_threads, 2)
    matmul_registers(Matrix<Whole, const float> a, Matrix<Whole, const float> b,
                     Matrix<Whole, float> c) {
    const unsigned tiles_across = ceil_div(c.columns, matmul_tile);
    const int top = blockIdx.x / tiles_across * matmul_tile;
    const int left = blockIdx.x % tiles_across * matmul_tile;
    // This thread's patch, and the first quad of each slice that it fetches for the block.
    const int y = threadIdx.x / matmul_side, x = threadIdx.x % matmul_side;
    const int a_row = threadIdx.x / (matmul_depth / 4), a_k = threadIdx.x % (matmul_depth / 4) * 4;
    const int b_k = threadIdx.x / (matmul_tile / 4), b_column = threadIdx.x % (matmul_tile / 4) * 4;
    constexpr int a_gap = matmul_tile / matmul_quads, b_gap = matmul_depth / matmul_quads;

    float4 next_a[matmul_quads], next_b[matmul_quads];
    const auto fetch = [&](int k) {
#pragma unroll
        for (int q = 0; q < matmul_quads; q++) {
            next_a[q] = a.load_quad(top + a_row + q * a_gap, k + a_k);
            next_b[q] = b.load_quad(k + b_k + q * b_gap, left + b_column);
        }
    };
    const auto share = [&](Slices &slices) {
#pragma unroll
        for (int q = 0; q < matmul_quads; q++) {
            slices.a[a_k][a_row + q * a_gap] = next_a[q].x;
            slices.a[a_k + 1][a_row + q * a_gap] = next_a[q].y;
            slices.a[a_k + 2][a_row + q * a_gap] = next_a[q].z;
            slices.a[a_k + 3][a_row + q * a_gap] = next_a[q].w;
            *reinterpret_cast<float4 *>(&slices.b[b_k + q * b_gap][b_column]) = next_b[q];
        }
    };

    // snippet: pipeline
    __shared__ Slices slices[2];
    float sums[matmul_patch][matmul_patch] = {};
    fetch(0); // From global memory to registers.
    for (int k = 0, turn = 0; k < a.columns; k += matmul_depth, turn ^= 1) {
        share(slices[turn]); // Slower warps may still be reading the other one.
        __syncthreads();
        if (k + matmul_depth < a.columns)
            fetch(k + matmul_depth); // These arrive during the arithmetic.
        multiply_slices(sums, slices[turn], y, x);
    }
    // end snippet

#pragma unroll
    for (int i = 0; i < matmul_patch; i++)
#pragma unroll
        for (int j = 0; j < matmul_patch; j += 4)
            c.store_quad(top + place_in_tile(y, i), left + place_in_tile(x, j), &sums[i][j]);
}

template <bool Whole>
void launch_matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    const Matrix<Whole, const float> left = {a, m, k}, right = {b, k, n};
    const Matrix<Whole, float> product = {c, m, n};
    const unsigned tiles = ceil_div(m, matmul_tile) * ceil_div(n, matmul_tile);
    matmul_registers<Whole><<<tiles, matmul_threads>>>(left, right, product);
    CUDA_CHECK_LAUNCH();
}

// Queues C = A B, where A is m by k and B is k by n. All are row-major and 16-byte aligned, and C
// overlaps neither input. Sizes that are whole tiles take a faster path with no edge tests.
inline void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return;
    if (m % matmul_tile == 0 && n % matmul_tile == 0 && k % matmul_depth == 0 && k > 0)
        launch_matmul<true>(a, b, c, m, n, k);
    else
        launch_matmul<false>(a, b, c, m, n, k);
}
