// Worksheet for day 23. The questions are in lessons/day23-profiling/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=23

#include <set>

#include "exercise.cuh"

constexpr int threads = 64;
constexpr int voters = 300;
constexpr int candidates = 16;

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The word of a warp's local memory that holds this lane's tally[candidate].
int local_word(int lane, int candidate) {
    return candidate;
}

// 2. The word of the block's shared array that holds this thread's count for a candidate.
__host__ __device__ int shared_word(int thread, int candidate) {
    return thread * candidates + candidate;
}

#endif

void exercise_1() {
    const auto report = [](const char *name, const std::vector<int> &votes) {
        std::set<int> sectors;
        for (int lane = 0; lane < 32; lane++)
            sectors.insert(local_word(lane, votes[lane]) / 8);
        std::printf("%-16s %2zu sectors\n", name, sectors.size());
    };
    report("all vote alike", std::vector<int>(32, 5));
    report("random votes", seeded_integers<int>(32, 1, 3));
}

__global__ void elect(const int *votes, int *winners) {
    __shared__ int tallies[threads * candidates];
    const auto tally = [&](int candidate) -> int & {
        return tallies[shared_word(threadIdx.x, candidate)];
    };
    for (int candidate = 0; candidate < candidates; candidate++)
        tally(candidate) = 0;
    for (int voter = 0; voter < voters; voter++) {
        tally(votes[voter * threads + threadIdx.x])++;
        __syncthreads(); // Makes the CPU's threads take turns, so that a shared word shows.
    }
    int winner = 0;
    for (int candidate = 1; candidate < candidates; candidate++)
        if (tally(candidate) > tally(winner))
            winner = candidate;
    winners[threadIdx.x] = winner;
}

void exercise_2() {
    const std::vector<int> host_votes = seeded_integers<int>(voters * threads, 2, 4);
    DeviceBuffer<int> votes(host_votes), winners(threads);
    elect<<<1, threads>>>(votes.data(), winners.data());
    CUDA_CHECK_LAUNCH();

    std::vector<int> want(threads);
    for (int thread = 0; thread < threads; thread++) {
        int tally[candidates] = {};
        for (int voter = 0; voter < voters; voter++)
            tally[host_votes[voter * threads + thread]]++;
        want[thread] = std::max_element(tally, tally + candidates) - tally;
    }
    int most = 0;
    for (int voter = 0; voter < voters; voter++) {
        int lanes_in_bank[32] = {};
        for (int lane = 0; lane < 32; lane++) {
            const int word = shared_word(lane, host_votes[voter * threads + lane]);
            most = std::max(most, ++lanes_in_bank[word % 32]);
        }
    }
    std::printf("%zu wrong; most lanes in one bank: %d\n", count_wrong(winners.download(), want),
                most);
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
