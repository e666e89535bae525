// Day 24: will it give the same bits tomorrow?
//
// Shows four things that decide it: how random numbers are drawn, the order of atomic additions,
// fused multiply-adds and fast math. For each it checks a way that repeats exactly. The sums of
// float atomics may differ from run to run; all else that it prints is fixed.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o reproducibility reproducibility.cu
// Run: ./reproducibility
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <cmath>
#include <ctime>
#include <numeric>

#include "../../kernels/buffer.cuh"
#include "../../kernels/grid.cuh"
#include "../../kernels/inputs.cuh"

constexpr int count = 1 << 18;
constexpr int threads = 256;
constexpr int blocks = count / threads;
constexpr int fraction_bits = 24;

// Scrambles 64 bits, with the constants of SplitMix64.
__host__ __device__ uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

__host__ __device__ float as_fraction(uint64_t word) {
    return static_cast<float>(word >> (64 - fraction_bits)) / (1 << fraction_bits);
}

// snippet: draws
__global__ void draw_by_thread(uint32_t seed, float *out) {
    uint64_t state = scramble(seed) + global_thread();
    for (size_t i = global_thread(); i < count; i += grid_threads()) {
        state = scramble(state); // The next number of this thread's own sequence.
        out[i] = as_fraction(state);
    }
}

__global__ void draw_by_element(uint32_t seed, float *out) {
    for (size_t i = global_thread(); i < count; i += grid_threads())
        out[i] = as_fraction(scramble(scramble(seed) + i));
}
// end snippet

// snippet: atomics
__global__ void sum_floats(const float *in, float *total) {
    atomicAdd(total, in[global_thread()]);
}

__global__ void sum_fixed_point(const float *in, unsigned long long *total) {
    atomicAdd(total, static_cast<unsigned long long>(in[global_thread()] * (1 << fraction_bits)));
}
// end snippet

// snippet: formula
__global__ void formula(const float *a, const float *b, float *as_written, float *fused,
                        float *unfused, float *fast) {
    const size_t i = global_thread();
    const float x = a[i], y = b[i], divisor = 1 + y;
    as_written[i] = (x * y + x) / divisor; // The compiler's flags choose among the three below.
    fused[i] = __fdiv_rn(fmaf(x, y, x), divisor);
    unfused[i] = __fdiv_rn(__fadd_rn(__fmul_rn(x, y), x), divisor);
    fast[i] = __fdividef(fmaf(x, y, x), divisor);
}
// end snippet

int count_equal(const std::vector<float> &a, const std::vector<float> &b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus<>(), std::equal_to<>());
}

void compare_draws(uint32_t seed) {
    DeviceBuffer<float> on_4(count), on_8(count);
    std::printf("%d numbers from one seed, drawn with 4 blocks and with 8\n", count);
    const auto report = [&](const char *name) {
        CUDA_CHECK_LAUNCH();
        const int repeated = count_equal(on_4.download(), on_8.download());
        std::printf("  %-24s %6d repeat\n", name, repeated);
        return repeated;
    };
    draw_by_thread<<<4, threads>>>(seed, on_4.data());
    draw_by_thread<<<8, threads>>>(seed, on_8.data());
    check(report("a sequence per thread") < count, "the grid made no difference");
    draw_by_element<<<4, threads>>>(seed, on_4.data());
    draw_by_element<<<8, threads>>>(seed, on_8.data());
    check(report("a number per element") == count, "the grid made a difference");

    std::vector<float> on_host(count);
    for (int i = 0; i < count; i++)
        on_host[i] = as_fraction(scramble(scramble(seed) + i));
    check_equal(on_8.download(), on_host, "the host's numbers");
}

void compare_sums(const std::vector<float> &values) {
    constexpr int tries = 3;
    const double exact = std::accumulate(values.begin(), values.end(), 0.0);
    DeviceBuffer<float> in(values), floats(tries);
    DeviceBuffer<unsigned long long> integers(tries);
    floats.fill_bytes(0);
    integers.fill_bytes(0);
    for (int i = 0; i < tries; i++) {
        sum_floats<<<blocks, threads>>>(in.data(), floats.data() + i);
        sum_fixed_point<<<blocks, threads>>>(in.data(), integers.data() + i);
        CUDA_CHECK_LAUNCH();
    }

    std::printf("\nOne sum, made three times with atomics\n  %-14s", "floats");
    for (const float sum : floats.download()) {
        std::printf(" %12.3f", sum);
        check(std::fabs(sum - exact) < 1e-3 * exact, "%f is far from %f", sum, exact);
    }
    std::printf("\n  %-14s", "fixed point");
    for (const unsigned long long units : integers.download()) {
        const double sum = std::ldexp(units, -fraction_bits);
        std::printf(" %12.3f", sum);
        check(sum == exact, "%f is not exactly %f", sum, exact);
    }
    std::printf("\n");
}

void compare_arithmetic(const std::vector<float> &host_a, const std::vector<float> &host_b) {
    DeviceBuffer<float> a(host_a), b(host_b);
    DeviceBuffer<float> as_written(count), fused(count), unfused(count), fast(count);
    formula<<<blocks, threads>>>(a.data(), b.data(), as_written.data(), fused.data(),
                                 unfused.data(), fast.data());
    CUDA_CHECK_LAUNCH();

    std::vector<float> want(count);
    for (int i = 0; i < count; i++)
        want[i] = std::fma(host_a[i], host_b[i], host_a[i]) / (1 + host_b[i]);
    check_equal(fused.download(), want, "the host's fused result");

    const auto unchanged = [&](DeviceBuffer<float> &result) {
        const std::vector<float> &got = result.download();
        const auto close = [](float x, float y) { return std::fabs(x - y) <= 1e-6f * y; };
        check(std::equal(got.begin(), got.end(), want.begin(), close), "more than the last bits");
        return count_equal(got, want);
    };
    unchanged(as_written); // Not printed, since it depends on the flags.
    std::printf("\n%d values of (x * y + x) / (1 + y), beside the fused form\n", count);
    const int without_fma = unchanged(unfused);
    check(without_fma < count, "fusing changed no value");
    std::printf("  %-24s %6d repeat\n", "unfused", without_fma);
    std::printf("  %-24s %6d repeat\n", "fast division", unchanged(fast));
}

int main() {
    const uint32_t seed = 1; // The README has you put std::time(nullptr) here.
    compare_draws(seed);
    const std::vector<float> a = seeded_fractions(count, seed);
    compare_sums(a);
    compare_arithmetic(a, seeded_fractions(count, seed + 1));
    return finish_checks();
}
