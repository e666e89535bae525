// Day 19: what does a branch inside a warp cost?
//
// One kernel sends each thread down one of four equally long paths. The total work never changes,
// only how many of the paths meet in a warp, which the kernel counts. Every result is checked. It
// doesn't measure short branches, which the compiler predicates. The optional argument is the
// number of blocks.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o divergence divergence.cu
// Run: ./divergence
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include "../../kernels/buffer.cuh"
#include "../../kernels/busywork.cuh"
#include "../../kernels/timing.cuh"
#include "../../kernels/warp.cuh"

constexpr int threads = 256;
constexpr int steps = 500;
constexpr int paths = 4;

__host__ __device__ constexpr unsigned multiplier(int path) {
    return usual_multiplier + 2 * path;
}

// snippet: kernel
// Runs of `run` consecutive threads share a path.
__host__ __device__ int path_of(size_t thread, int run) {
    return static_cast<unsigned>(thread) / run % paths;
}

__global__ void branch(const unsigned *in, unsigned *out, int run, int *paths_in_warp) {
    const size_t i = global_thread();
    const int path = path_of(i, run);
    int taken = 0;
    for (int candidate = 0; candidate < paths; candidate++)
        taken += warp::any(path == candidate);
    if (warp::lane() == 0)
        paths_in_warp[i / warp::size] = taken;

    if (path == 0)
        out[i] = churn(in[i], steps, multiplier(0));
    else if (path == 1)
        out[i] = churn(in[i], steps, multiplier(1));
    else if (path == 2)
        out[i] = churn(in[i], steps, multiplier(2));
    else
        out[i] = churn(in[i], steps, multiplier(3));
}
// end snippet

int main(int argc, char **argv) {
    const int blocks = size_argument(argc, argv, 4096, 1 << 16);
    const size_t n = static_cast<size_t>(blocks) * threads;
    static_assert(threads % (paths * warp::size) == 0, "each path gets a quarter of the threads");
    const std::vector<unsigned> values = churn_inputs(n);
    std::vector<unsigned> answers[paths], want(n);
    for (int path = 0; path < paths; path++)
        answers[path] = churn_on_host(values, steps, multiplier(path));
    DeviceBuffer<unsigned> in(values), out(n);
    DeviceBuffer<int> paths_in_warp(n / warp::size);

    std::printf("%zu threads, %d paths\n\n%4s %15s %12s\n", n, paths, "run", "paths per warp",
                "time");
    for (int run : {warp::size, warp::size / 2, warp::size / 4, 1}) {
        out.poison();
        const double ms = time_ms([&] {
            branch<<<blocks, threads>>>(in.data(), out.data(), run, paths_in_warp.data());
            CUDA_CHECK_LAUNCH();
        });
        for (size_t i = 0; i < n; i++)
            want[i] = answers[path_of(i, run)][i];
        check_equal(out.download(), want, "results");
        const int meeting = run == 1 ? paths : warp::size / run;
        check_equal(paths_in_warp.download(), std::vector<int>(n / warp::size, meeting),
                    "paths per warp");
        std::printf("%4d %15d %9.1f us\n", run, meeting, ms * 1000);
    }
    return finish_checks();
}
