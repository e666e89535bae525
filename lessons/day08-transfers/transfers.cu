// Day 8: what does it cost to move data to the GPU and back?
//
// Copies buffers of growing size in each direction, from pageable and from pinned host memory, and
// checks every round trip. Nothing overlaps here (see day 18). The optional argument is the largest
// size, in KiB.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o transfers transfers.cu
// Run: ./transfers
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <cstring>

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/timing.cuh"

struct Times {
    double upload_ms, download_ms;
};

// `host` is the memory under test, and holds at least `bytes`.
Times round_trip(unsigned char *host, const std::vector<unsigned char> &pattern, size_t bytes) {
    DeviceBuffer<unsigned char> device(bytes);
    device.poison();
    std::memcpy(host, pattern.data(), bytes);
    // snippet: copies
    const double upload_ms = time_ms(
        [&] { CUDA_CHECK(cudaMemcpy(device.data(), host, bytes, cudaMemcpyHostToDevice)); });
    std::memset(host, 0, bytes);
    const double download_ms = time_ms(
        [&] { CUDA_CHECK(cudaMemcpy(host, device.data(), bytes, cudaMemcpyDeviceToHost)); });
    // end snippet
    check(std::memcmp(host, pattern.data(), bytes) == 0, "%zu bytes changed on the way", bytes);
    return {upload_ms, download_ms};
}

int main(int argc, char **argv) {
    const size_t most = size_t{1024} * size_argument(argc, argv, 1 << 16, 1 << 20);
    const std::vector<unsigned char> pattern = seeded_integers<unsigned char>(most, 1, 8);

    // snippet: allocate
    std::vector<unsigned char> pageable(most);
    unsigned char *pinned = nullptr;
    CUDA_CHECK(cudaMallocHost(&pinned, most));
    // end snippet

    std::printf("%10s %29s %29s\n", "", "to the device", "to the host");
    std::printf("%10s %14s %14s %14s %14s\n", "size", "pageable", "pinned", "pageable", "pinned");
    for (size_t bytes = 1024; bytes <= most; bytes *= 16) {
        const Times paged = round_trip(pageable.data(), pattern, bytes);
        const Times locked = round_trip(pinned, pattern, bytes);
        std::printf("%6zu KiB", bytes / 1024);
        for (double ms : {paged.upload_ms, locked.upload_ms, paged.download_ms, locked.download_ms})
            std::printf(" %9.2f GB/s", giga_per_second(bytes, ms));
        std::printf("\n");
    }
    CUDA_CHECK(cudaFreeHost(pinned));
    return finish_checks();
}
