// Day 23: why is this kernel slow?
//
// Finds the winner of each of a million small elections, with a kernel that looks sound and is
// slow, and with the same kernel mended. It checks both, and how much local memory each uses. It
// doesn't start the profiler: the README does. The optional argument is the number of elections.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -lineinfo -o profiling profiling.cu
// Run: ./profiling
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <algorithm>

#include "../../kernels/buffer.cuh"
#include "../../kernels/grid.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/timing.cuh"

constexpr int threads = 256;
constexpr int voters = 32;
constexpr int candidate_bits = 3;
constexpr int candidates = 1 << candidate_bits;

// Row v of `votes` holds voter v's choice in each of the n elections. The lower number wins a tie.
// snippet: slow
__global__ void elect_slow(const int *votes, size_t n, int *winners) {
    const size_t election = global_thread();
    if (election >= n)
        return;
    int tally[candidates] = {};
    for (int voter = 0; voter < voters; voter++)
        tally[votes[voter * n + election]]++;
    int winner = 0;
    for (int candidate = 1; candidate < candidates; candidate++)
        if (tally[candidate] > tally[winner])
            winner = candidate;
    winners[election] = winner;
}
// end snippet

// snippet: mended
__global__ void elect_mended(const int *votes, size_t n, int *winners) {
    static_assert(candidates <= 8 && voters <= 255, "each count fits in one byte of the tally");
    const size_t election = global_thread();
    if (election >= n)
        return;
    uint64_t tally = 0;
    for (int voter = 0; voter < voters; voter++)
        tally += uint64_t{1} << 8 * votes[voter * n + election];
    const auto count = [=](int candidate) { return (tally >> 8 * candidate) & 0xff; };
    int winner = 0;
    for (int candidate = 1; candidate < candidates; candidate++)
        if (count(candidate) > count(winner))
            winner = candidate;
    winners[election] = winner;
}
// end snippet

std::vector<int> elect_on_host(const std::vector<int> &votes, size_t n) {
    std::vector<int> winners(n);
    for (size_t election = 0; election < n; election++) {
        int tally[candidates] = {};
        for (int voter = 0; voter < voters; voter++)
            tally[votes[voter * n + election]]++;
        winners[election] = std::max_element(tally, tally + candidates) - tally;
    }
    return winners;
}

// The host back end has no registers to run out of, and so no local memory to report.
void check_local_memory() {
#ifndef GPUREC_HOST
    cudaFuncAttributes slow, mended;
    CUDA_CHECK(cudaFuncGetAttributes(&slow, elect_slow));
    CUDA_CHECK(cudaFuncGetAttributes(&mended, elect_mended));
    std::printf("\nLocal memory per thread: %zu bytes before the mend, %zu after\n",
                slow.localSizeBytes, mended.localSizeBytes);
    check(slow.localSizeBytes >= candidates * sizeof(int), "the array stayed in registers");
    check(mended.localSizeBytes == 0, "the mended kernel still uses local memory");
#endif
}

int main(int argc, char **argv) {
    const size_t n = size_argument(argc, argv, 1000000, 1 << 24);
    const std::vector<int> host_votes = seeded_integers<int>(voters * n, 1, candidate_bits);
    const std::vector<int> want = elect_on_host(host_votes, n);
    DeviceBuffer<int> votes(host_votes), winners(n);

    const auto report = [&](const char *name, double ms) {
        check_equal(winners.download(), want, name);
        std::printf("%-14s %9.1f us %9.1f GB/s\n", name, ms * 1000,
                    giga_per_second(votes.bytes() + winners.bytes(), ms));
    };

    std::printf("%zu elections, %d voters, %d candidates\n\n", n, voters, candidates);
    winners.poison();
    report("elect_slow", time_ms([&] {
               elect_slow<<<ceil_div(n, threads), threads>>>(votes.data(), n, winners.data());
               CUDA_CHECK_LAUNCH();
           }));
    winners.poison();
    report("elect_mended", time_ms([&] {
               elect_mended<<<ceil_div(n, threads), threads>>>(votes.data(), n, winners.data());
               CUDA_CHECK_LAUNCH();
           }));
    check_local_memory();
    return finish_checks();
}
