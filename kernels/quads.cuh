// 16-byte loads and stores of arrays whose length need not be a multiple of four. The array must
// start on a 16-byte boundary, as memory from cudaMalloc does, and indices are multiples of four.
#pragma once

#include <cstddef>
#include <cuda_runtime.h>

// Loads `Count` quads, `stride` elements apart, starting at element `first`. Elements past n read
// as zero. One test covers them all, so the loads go out back to back and their latencies overlap.
// snippet: load-quads
template <int Count>
__device__ void load_quads(uint4 (&quads)[Count], const unsigned *in, size_t first, int stride,
                           size_t n) {
    if (first + (Count - 1) * stride + 4 <= n) {
#pragma unroll
        for (int q = 0; q < Count; q++)
            quads[q] = *reinterpret_cast<const uint4 *>(in + first + q * stride);
        return;
    }
    const auto at = [=](size_t i) { return i < n ? in[i] : 0u; };
#pragma unroll
    for (int q = 0; q < Count; q++) {
        const size_t i = first + q * stride;
        quads[q] = make_uint4(at(i), at(i + 1), at(i + 2), at(i + 3));
    }
}
// end snippet

// Stores the part of a quad that lies before element n.
__device__ inline void store_quad(uint4 quad, unsigned *out, size_t i, size_t n) {
    if (i + 4 <= n) {
        *reinterpret_cast<uint4 *>(out + i) = quad;
        return;
    }
    if (i < n)
        out[i] = quad.x;
    if (i + 1 < n)
        out[i + 1] = quad.y;
    if (i + 2 < n)
        out[i + 2] = quad.z;
}

__device__ inline unsigned quad_sum(uint4 quad) {
    return quad.x + quad.y + quad.z + quad.w;
}
