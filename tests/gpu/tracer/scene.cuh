// What the test programs share. Each is a set of scenes, chosen by its argument. A scene prints the
// result events that it should cause, worked out on the host with no help from the tracer.
#pragma once

#include "../../../recorder/tracer/legacy_digest.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <unistd.h>
#include <vector>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if (int code = (call)) {                                                                   \
            fprintf(stderr, "%s:%d: error %d\n", __FILE__, __LINE__, code);                        \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

constexpr int COUNT = 1 << 16;
constexpr size_t BYTES = COUNT * sizeof(int);

extern "C" __global__ void fill(int *data, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = first + i;
}

extern "C" __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

inline void launch_fill(int *data, int first, cudaStream_t stream = 0) {
    fill<<<COUNT / 256, 256, 0, stream>>>(data, first);
}

// Keeps the stream busy for some milliseconds, so that what follows is still pending.
inline void delay(cudaStream_t stream = 0) {
    spin<<<1, 1, 0, stream>>>(10 * 1000 * 1000);
}

inline int *device_buffer() {
    int *data;
    CHECK(cudaMalloc(&data, BYTES));
    return data;
}

inline int *pinned_buffer() {
    int *data;
    CHECK(cudaMallocHost(&data, BYTES));
    return data;
}

inline cudaStream_t new_stream() {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

inline void copy_back(int *host, const int *device, cudaStream_t stream) {
    CHECK(cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, stream));
}

inline void expect(size_t bytes, uint64_t digest, const char *after) {
    printf("%zu %016" PRIx64 " %s\n", bytes, digest, after);
}

// Expects `rows` rows of `width` consecutive numbers, which start `stride` apart.
inline void expect_filled(int first, const char *after = "fill", int width = COUNT, int rows = 1,
                          int stride = 0) {
    uint64_t digest = 0;
    std::vector<int> row(width);
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < width; x++)
            row[x] = first + y * stride + x;
        digest = legacy_digest(digest, row.data(), width * sizeof(int));
    }
    expect(sizeof(int) * width * rows, digest, after);
}

inline int play(int argc, char **argv, const std::map<std::string, void (*)()> &scenes) {
    if (argc != 2 || !scenes.count(argv[1]))
        return 2;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    scenes.at(argv[1])();
    return 0;
}
