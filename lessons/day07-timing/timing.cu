// Day 7: what did you time?
//
// Times one kernel four ways: its first launch, a host clock with no synchronization, a host clock
// with one, and events. It checks the kernel's results, not the times. The optional argument is the
// number of elements.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o timing timing.cu
// Run: ./timing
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

constexpr int steps = 2000;

int main(int argc, char **argv) {
    const int n = size_argument(argc, argv, 1 << 20, 1 << 26);
    const std::vector<unsigned> values = churn_inputs(n);
    DeviceBuffer<unsigned> in(values), out(n);
    out.poison();
    const auto launch = [&] {
        churn_each<<<ceil_div(n, 256), 256>>>(in.data(), out.data(), n, steps);
        CUDA_CHECK_LAUNCH();
    };

    // snippet: host-clock
    struct HostTimes {
        double queued_ms, finished_ms;
    };
    const auto time_on_host = [&] {
        CUDA_CHECK(cudaDeviceSynchronize()); // Or earlier work would be on our clock.
        const HostClock clock;
        launch();
        const double queued_ms = clock.ms();
        CUDA_CHECK(cudaDeviceSynchronize());
        return HostTimes{queued_ms, clock.ms()};
    };
    const HostTimes cold = time_on_host();
    const HostTimes warm = time_on_host();
    // end snippet
    const double events_ms = time_ms(launch, 10);
    check_equal(out.download(), churn_on_host(values, steps), "results");

    std::printf("One kernel: %d elements, %d steps each\n\n", n, steps);
    std::printf("Host clock, first launch, with a sync: %10.1f us\n", cold.finished_ms * 1000);
    std::printf("Host clock, warm, without a sync:      %10.1f us\n", warm.queued_ms * 1000);
    std::printf("Host clock, warm, with a sync:         %10.1f us\n", warm.finished_ms * 1000);
    std::printf("Events, warm, mean of repeats:         %10.1f us\n", events_ms * 1000);
    return finish_checks();
}
