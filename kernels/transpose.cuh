// Matrix transpose through a tile of shared memory: days 12 and 13.
#pragma once

#include "check.cuh"
#include "grid.cuh"

// A block of Tile by Rows threads moves one Tile by Tile square, Rows rows at a time.
// snippet: transpose-tiles
template <int Tile, int Rows, int Padding>
__global__ void transpose_tiles(const float *__restrict__ in, float *__restrict__ out, size_t rows,
                                size_t columns) {
    __shared__ float tile[Tile][Tile + Padding];
    // Consecutive blocks go down the input, so that together they write along the output's rows.
    const unsigned tiles_down = ceil_div(rows, Tile);
    const size_t top = static_cast<size_t>(blockIdx.x % tiles_down) * Tile;
    const size_t left = static_cast<size_t>(blockIdx.x / tiles_down) * Tile;
    const int x = threadIdx.x;

    float loaded[Tile / Rows]; // All the loads go out before the first is waited for.
#pragma unroll
    for (int i = 0; i < Tile / Rows; i++) {
        const int y = threadIdx.y + i * Rows;
        loaded[i] = top + y < rows && left + x < columns ? in[(top + y) * columns + left + x] : 0;
    }
#pragma unroll
    for (int i = 0; i < Tile / Rows; i++)
        tile[threadIdx.y + i * Rows][x] = loaded[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Tile / Rows; i++) {
        const int y = threadIdx.y + i * Rows;
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
    }
}
// end snippet

// Queues out = the transpose of `in`, which has `rows` rows. Both are row-major and don't overlap.
template <int Tile = 64, int Rows = 8, int Padding = 1>
void transpose(const float *in, float *out, size_t rows, size_t columns) {
    static_assert(Tile % Rows == 0, "every thread moves the same number of elements");
    if (rows == 0 || columns == 0)
        return;
    // The grid is flat because its y dimension would stop at 65,535 tiles.
    const unsigned tiles = ceil_div(rows, Tile) * ceil_div(columns, Tile);
    transpose_tiles<Tile, Rows, Padding><<<tiles, dim3(Tile, Rows)>>>(in, out, rows, columns);
    CUDA_CHECK_LAUNCH();
}
