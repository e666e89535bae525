// Vector add at the speed of memory: the last step of day 10.
#pragma once

#include "check.cuh"
#include "grid.cuh"

constexpr int vector_add_threads = 256;

// snippet: add-quads
__global__ void add_quads(const float *__restrict__ a, const float *__restrict__ b,
                          float *__restrict__ sum, size_t n) {
    const size_t first = 4 * global_thread();
    if (first + 4 <= n) {
        const float4 x = *reinterpret_cast<const float4 *>(a + first);
        const float4 y = *reinterpret_cast<const float4 *>(b + first);
        *reinterpret_cast<float4 *>(sum + first) =
            make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (size_t i = first; i < n; i++)
            sum[i] = a[i] + b[i];
    }
}
// end snippet

// Queues sum = a + b. The arrays are 16-byte aligned, and `sum` overlaps neither input.
inline void vector_add(const float *a, const float *b, float *sum, size_t n,
                       int threads = vector_add_threads) {
    if (n == 0)
        return;
    add_quads<<<ceil_div(n, 4 * threads), threads>>>(a, b, sum, n);
    CUDA_CHECK_LAUNCH();
}
