// Matrix transpose through a tile of shared memory: days 12 and 13.
#pragma once

#include "check.cuh"
#include "grid.cuh"

// A block of Tile by Rows threads moves one Tile by Tile square, Rows rows at a time. With Whole,
// the caller promises that no tile passes an edge of the matrix.
// snippet: transpose-tiles
template <int Tile, int Rows, int Padding, bool Whole = false>
__global__ void transpose_tiles(const float *__restrict__ in, float *__restrict__ out, size_t rows,
                                size_t columns) {
    __shared__ float tile[Tile][Tile + Padding];
    // Consecutive blocks go down the input, so that together they write along the output's rows.
    const unsigned tiles_down = ceil_div(rows, Tile);
    const size_t top = static_cast<size_t>(blockIdx.x % tiles_down) * Tile;
    const size_t left = static_cast<size_t>(blockIdx.x / tiles_down) * Tile;
    const auto inside = [&](int row, int column) {
        return Whole || (top + row < rows && left + column < columns);
    };
    const int x = threadIdx.x, y = threadIdx.y;
    const float *from = in + (top + y) * columns + left + x;
    float *to = out + (left + y) * rows + top + x;

    float loaded[Tile / Rows]; // All the loads go out before the first is waited for.
#pragma unroll
    for (int i = 0; i < Tile; i += Rows, from += Rows * columns)
        loaded[i / Rows] = inside(y + i, x) ? *from : 0;
#pragma unroll
    for (int i = 0; i < Tile; i += Rows)
        tile[y + i][x] = loaded[i / Rows];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Tile; i += Rows, to += Rows * rows)
        if (inside(x, y + i))
            *to = tile[x][y + i];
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
    const dim3 block(Tile, Rows);
    if (rows % Tile == 0 && columns % Tile == 0)
        transpose_tiles<Tile, Rows, Padding, true><<<tiles, block>>>(in, out, rows, columns);
    else
        transpose_tiles<Tile, Rows, Padding><<<tiles, block>>>(in, out, rows, columns);
    CUDA_CHECK_LAUNCH();
}
