// Arithmetic for the lessons that need a kernel to take a while: it touches no memory, the
// compiler can't shorten it, and the host can check it cheaply.
#pragma once

#include "grid.cuh"
#include "inputs.cuh"

constexpr unsigned usual_multiplier = 0x2c1b3c6du;

// Three instructions, each waiting for the one before. With an odd multiplier no two inputs give
// the same output, so a wrong value stays wrong.
__host__ __device__ inline unsigned churn_once(unsigned x, unsigned multiplier = usual_multiplier) {
    return (x ^ (x >> 15)) * multiplier + 1;
}

__host__ __device__ inline unsigned churn(unsigned x, int steps,
                                          unsigned multiplier = usual_multiplier) {
    for (int step = 0; step < steps; step++)
        x = churn_once(x, multiplier);
    return x;
}

__global__ void churn_each(const unsigned *in, unsigned *out, size_t n, int steps) {
    const size_t i = global_thread();
    if (i < n)
        out[i] = churn(in[i], steps);
}

// Inputs take only 256 values, so the host can work out every answer once and look it up.
inline std::vector<unsigned> churn_inputs(size_t count) {
    return seeded_integers<unsigned>(count, 1, 8);
}

inline std::vector<unsigned> churn_on_host(std::vector<unsigned> values, int steps,
                                           unsigned multiplier = usual_multiplier) {
    unsigned answers[256];
    for (unsigned x = 0; x < 256; x++)
        answers[x] = churn(x, steps, multiplier);
    for (unsigned &value : values)
        value = answers[value];
    return values;
}
