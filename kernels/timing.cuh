// Clocks for GPU work and for the host. Day 07 explains the method.
#pragma once

#include <chrono>

#include "check.cuh"

// Milliseconds per call of `work`, which queues GPU work on the default stream.
template <typename Work> double time_ms(Work work, int repeats = 5) {
#ifdef GPUREC_HOST
    repeats = 1; // An emulation's times mean nothing, so don't wait for good ones.
#else
    work(); // The first call pays for loading the kernel.
#endif
    // snippet: events
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    CUDA_CHECK(cudaEventRecord(start));
    for (int i = 0; i < repeats; i++)
        work();
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));
    float total_ms = 0;
    CUDA_CHECK(cudaEventElapsedTime(&total_ms, start, stop));
    // end snippet
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return total_ms / repeats;
}

// The host's time since construction. It knows nothing of work still queued on the GPU.
class HostClock {
  public:
    double ms() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

  private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

// Bytes to GB/s, or floating-point operations to GFLOP/s.
inline double giga_per_second(double count, double ms) {
    return count / ms / 1e6;
}
