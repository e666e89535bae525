// Day 18: how do you keep the GPU busy between copies and launches?
//
// First it uploads, processes and downloads an array in one piece, and then in chunks on several
// streams, so that copies can overlap kernels. Then it launches a chain of tiny kernels one by one
// and as a graph. It checks the results; whether work overlapped shows only in the times.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o streams_graphs streams_graphs.cu
// Run: ./streams_graphs
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <algorithm>

#include "../../kernels/buffer.cuh"
#include "../../kernels/busywork.cuh"
#include "../../kernels/timing.cuh"

constexpr size_t count = 1 << 23;
constexpr int steps = 400;
constexpr int threads = 256;
constexpr int stream_count = 4;
constexpr int chain_length = 100;

__global__ void advance(unsigned *value) {
    *value = churn_once(*value);
}

void overlap_copies(const cudaStream_t (&streams)[stream_count]) {
    const std::vector<unsigned> values = churn_inputs(count);
    const std::vector<unsigned> want = churn_on_host(values, steps);
    DeviceBuffer<unsigned> in(count), out(count);
    unsigned *source = nullptr, *results = nullptr;
    CUDA_CHECK(cudaMallocHost(&source, in.bytes()));
    CUDA_CHECK(cudaMallocHost(&results, out.bytes()));
    std::copy(values.begin(), values.end(), source);

    // snippet: pipeline
    const auto process = [&](int chunks) {
        const size_t n = count / chunks, bytes = n * sizeof(unsigned);
        for (int chunk = 0; chunk < chunks; chunk++) {
            const cudaStream_t stream = streams[chunk % stream_count];
            const size_t first = chunk * n;
            unsigned *from = in.data() + first, *to = out.data() + first;
            CUDA_CHECK(
                cudaMemcpyAsync(from, source + first, bytes, cudaMemcpyHostToDevice, stream));
            churn_each<<<ceil_div(n, threads), threads, 0, stream>>>(from, to, n, steps);
            CUDA_CHECK_LAUNCH();
            CUDA_CHECK(cudaMemcpyAsync(results + first, to, bytes, cudaMemcpyDeviceToHost, stream));
        }
        CUDA_CHECK(cudaDeviceSynchronize());
    };
    // end snippet

    std::printf("Upload, process and download %zu MiB\n", in.bytes() >> 20);
    for (int chunks : {1, 4, 16}) {
        in.poison();
        out.poison();
        std::fill(results, results + count, 0);
        const double ms = time_ms([&] { process(chunks); }, 3);
        check(std::equal(want.begin(), want.end(), results), "%d chunks: wrong results", chunks);
        std::printf("  chunks: %2d, streams: %d %8.3f ms\n", chunks, std::min(chunks, stream_count),
                    ms);
    }
    CUDA_CHECK(cudaFreeHost(source));
    CUDA_CHECK(cudaFreeHost(results));
}

void replay_graph(cudaStream_t stream) {
    DeviceBuffer<unsigned> value(1);
    // snippet: graph
    const auto queue_chain = [&] {
        for (int i = 0; i < chain_length; i++) {
            advance<<<1, 1, 0, stream>>>(value.data());
            CUDA_CHECK_LAUNCH();
        }
    };
    value.fill_bytes(0);
    cudaGraph_t graph;
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_chain();
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExec_t chain;
    CUDA_CHECK(cudaGraphInstantiate(&chain, graph, 0));
    const auto launch_graph = [&] { CUDA_CHECK(cudaGraphLaunch(chain, stream)); };
    // end snippet

    size_t nodes = 0;
    CUDA_CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
    check(nodes == chain_length, "the graph has %zu nodes", nodes);
    check(value.download()[0] == 0, "capturing ran the kernels");

    const auto measure = [&](const char *name, auto launch) {
        value.fill_bytes(0);
        launch();
        check(value.download()[0] == churn(0, chain_length), "%s: wrong result", name);
        std::printf("  %-22s %8.2f us per kernel\n", name, time_ms(launch) * 1000 / chain_length);
    };
    std::printf("\nA chain of %zu tiny kernels\n", nodes);
    measure("launched one by one", queue_chain);
    measure("launched as a graph", launch_graph);
    CUDA_CHECK(cudaGraphExecDestroy(chain));
    CUDA_CHECK(cudaGraphDestroy(graph));
}

int main() {
    // These are blocking streams: the default stream, where time_ms records its events, waits for
    // them, and they wait for it.
    cudaStream_t streams[stream_count];
    for (cudaStream_t &stream : streams)
        CUDA_CHECK(cudaStreamCreate(&stream));
    overlap_copies(streams);
    replay_graph(streams[0]);
    for (cudaStream_t stream : streams)
        CUDA_CHECK(cudaStreamDestroy(stream));
    return finish_checks();
}
