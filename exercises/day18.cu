// Worksheet for day 18. The questions are in lessons/day18-streams-graphs/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=18

#include "exercise.cuh"

__global__ void add_one(int *values, size_t n) {
    const size_t i = global_thread();
    if (i < n)
        values[i]++;
}

struct Chunk {
    size_t first, count;
};

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. When the last chunk is back. The three times are for the whole array.
int total_us(int upload, int process, int download, int chunks) {
    return upload + process + download;
}

// 2. Where chunk number `chunk` starts, and how long it is.
Chunk chunk_of(size_t count, int chunks, int chunk) {
    return {chunk * (count / chunks), count / chunks};
}

#endif

void exercise_1() {
    for (int process : {800, 8000})
        for (int chunks : {1, 4, 16})
            std::printf("kernel %4d us, chunks %2d: %4d us\n", process, chunks,
                        total_us(400, process, 400, chunks));
}

void exercise_2() {
    constexpr size_t count = 1000;
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        CUDA_CHECK(cudaStreamCreate(&stream));
    int *host = nullptr;
    CUDA_CHECK(cudaMallocHost(&host, count * sizeof(int)));
    DeviceBuffer<int> device(count);
    for (int chunks : {4, 3, 7}) {
        std::fill(host, host + count, 0);
        size_t shortest = count, longest = 0;
        for (int chunk = 0; chunk < chunks; chunk++) {
            const auto [first, n] = chunk_of(count, chunks, chunk);
            const cudaStream_t stream = streams[chunk % 2];
            const size_t bytes = n * sizeof(int);
            int *part = device.data() + first;
            CUDA_CHECK(cudaMemcpyAsync(part, host + first, bytes, cudaMemcpyHostToDevice, stream));
            add_one<<<ceil_div(n, 256), 256, 0, stream>>>(part, n);
            CUDA_CHECK_LAUNCH();
            CUDA_CHECK(cudaMemcpyAsync(host + first, part, bytes, cudaMemcpyDeviceToHost, stream));
            shortest = std::min(shortest, n);
            longest = std::max(longest, n);
        }
        CUDA_CHECK(cudaDeviceSynchronize());
        std::printf("%d chunks of %zu to %zu: %zu wrong\n", chunks, shortest, longest,
                    count - std::count(host, host + count, 1));
    }
    CUDA_CHECK(cudaFreeHost(host));
    for (cudaStream_t stream : streams)
        CUDA_CHECK(cudaStreamDestroy(stream));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
