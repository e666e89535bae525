// Day 9: why do sums differ?
//
// Adds the same 131,072 floats forwards, backwards, as a tree and with compensation, and measures
// each result against the exact sum in units in the last place (ULPs). Then it computes a * a + c
// with one rounding and with two. Every order here is fixed, so each run prints the same bits.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o floating_point floating_point.cu
// Run: ./floating_point
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <cmath>

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"

constexpr int count = 1 << 17;
constexpr int tree_threads = 256;

__global__ void sum_in_order(const float *in, int n, bool backwards, float *total) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[backwards ? n - 1 - i : i];
    *total = sum;
}

__global__ void sum_as_tree(const float *in, int n, float *total) {
    __shared__ float sums[tree_threads];
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += tree_threads)
        sum += in[i];
    sums[threadIdx.x] = sum;
    for (unsigned half = tree_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        *total = sums[0];
}

// snippet: kahan
__global__ void sum_compensated(const float *in, int n, float *total) {
    float sum = 0, excess = 0;
    for (int i = 0; i < n; i++) {
        const float term = in[i] - excess;
        const float next = sum + term;
        excess = (next - sum) - term; // What rounding added: zero in algebra, not in floats.
        sum = next;
    }
    *total = sum;
}
// end snippet

// snippet: fma
__global__ void square_plus(float a, float c, float *out) {
    out[0] = __fadd_rn(__fmul_rn(a, a), c); // Two roundings: these are never fused.
    out[1] = fmaf(a, a, c);                 // One rounding.
    out[2] = a * a + c;                     // The compiler chooses.
}
// end snippet

// How many floats `value` lies above the float nearest to `exact`, counted at that float's spacing.
double ulps_off(float value, double exact) {
    const float nearest = static_cast<float>(exact);
    return (value - nearest) / (std::nextafter(nearest, INFINITY) - nearest);
}

void compare_sums() {
    const std::vector<float> values = seeded_fractions(count, 1);
    double exact = 0; // Under 2^17, in steps of 2^-24: 41 bits, which a double holds exactly.
    float on_host = 0;
    for (float value : values) {
        exact += value;
        on_host += value;
    }
    DeviceBuffer<float> in(values), total(1);
    std::printf("%d floats in [0, 1)\n%-12s %14.6f\n", count, "exact", exact);
    const auto report = [&](const char *name) {
        CUDA_CHECK_LAUNCH();
        const float sum = total.download()[0];
        std::printf("%-12s %14.6f %+6.0f ULPs\n", name, sum, ulps_off(sum, exact));
        return sum;
    };

    sum_in_order<<<1, 1>>>(in.data(), count, false, total.data());
    const float forwards = report("forwards");
    sum_in_order<<<1, 1>>>(in.data(), count, true, total.data());
    const float backwards = report("backwards");
    sum_as_tree<<<1, tree_threads>>>(in.data(), count, total.data());
    const float tree = report("tree");
    sum_compensated<<<1, 1>>>(in.data(), count, total.data());
    const float compensated = report("compensated");

    check(forwards == on_host, "the same order gave other bits on the host: %.5f", on_host);
    check(forwards != backwards, "reversing the order changed nothing");
    check(std::fabs(tree - exact) < std::fabs(forwards - exact), "the tree is no closer");
    check(std::fabs(ulps_off(compensated, exact)) <= 1, "compensation left more than 1 ULP");
}

void compare_products() {
    constexpr float a = 1 + 0x1p-12f, c = -(1 + 0x1p-11f);
    static_assert(double{a} * a + c == 0x1p-24, "the exact answer");
    DeviceBuffer<float> out(3);
    square_plus<<<1, 1>>>(a, c, out.data());
    CUDA_CHECK_LAUNCH();
    const std::vector<float> &got = out.download();
    std::printf("\na * a + c, with a = 1 + 2^-12 and c = -(1 + 2^-11), is exactly 2^-24\n");
    std::printf("%-12s %14g\n%-12s %14g\n%-12s %14g\n", "unfused", got[0], "fused", got[1],
                "as written", got[2]);
    check(got[0] == 0, "rounding the product kept its last bit");
    check(got[1] == 0x1p-24f, "the fused result is not exact");
    check(got[2] == got[0] || got[2] == got[1], "a * a + c is neither fused nor unfused");
}

int main() {
    compare_sums();
    compare_products();
    return finish_checks();
}
