// Kernels and copies inside graphs.
#include "scene.cuh"

template <typename Work> static cudaGraph_t capture(cudaStream_t stream, Work work) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable;
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    return executable;
}

static void captured() {
    int *device = device_buffer(), *first = pinned_buffer(), *second = pinned_buffer();
    cudaStream_t stream = new_stream();
    launch_fill(device, 7, stream);
    cudaGraph_t graph = capture(stream, [&] {
        launch_fill(device, 1, stream);
        copy_back(first, device, stream);
        usleep(300 * 1000); // the tracer's periodic flush must not spoil the capture
        launch_fill(device, 2, stream);
        delay(stream);
        copy_back(second, device, stream);
    });
    cudaGraphExec_t executable = instantiate(graph);
    CHECK(cudaGraphDestroy(graph));
    copy_back(first, device, stream);
    expect_filled(7);
    for (int i = 0; i < 3; i++) {
        CHECK(cudaGraphLaunch(executable, stream));
        expect_filled(1);
        expect_filled(2, "spin");
    }
    CHECK(cudaGraphExecDestroy(executable));
}

static void edited() {
    int *device = device_buffer(), *first = pinned_buffer(), *second = pinned_buffer();
    cudaStream_t stream = new_stream();
    cudaGraph_t graph, child = capture(stream, [&] { launch_fill(device, 1, stream); });
    cudaGraphNode_t fills, copies;
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphAddChildGraphNode(&fills, graph, nullptr, 0, child));
    CHECK(
        cudaGraphAddMemcpyNode1D(&copies, graph, &fills, 1, first, device, 40, cudaMemcpyDefault));
    cudaGraphExec_t executable = instantiate(graph);
    CHECK(cudaGraphLaunch(executable, stream));
    expect_filled(1, "fill", 10);

    CHECK(cudaGraphExecMemcpyNodeSetParams1D(executable, copies, second, device + 1, 80,
                                             cudaMemcpyDefault));
    CHECK(cudaGraphLaunch(executable, stream));
    expect_filled(2, "fill", 20);

    cudaGraphExecUpdateResultInfo outcome;
    CHECK(cudaGraphMemcpyNodeSetParams1D(copies, first, device + 2, 120, cudaMemcpyDefault));
    CHECK(cudaGraphExecUpdate(executable, graph, &outcome));
    CHECK(cudaGraphLaunch(executable, stream));
    expect_filled(3, "fill", 30);

    CHECK(cudaGraphNodeSetEnabled(executable, copies, 0));
    CHECK(cudaGraphLaunch(executable, stream));
}

static void overwriting() {
    int *device = device_buffer(), *pinned = pinned_buffer();
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = capture(stream, [&] {
        for (int i = 0; i < 2; i++) {
            launch_fill(device, i, stream);
            copy_back(pinned, device, stream);
        }
    });
    CHECK(cudaGraphLaunch(instantiate(graph), stream));
}

int main(int argc, char **argv) {
    return play(argc, argv,
                {{"captured", captured}, {"edited", edited}, {"overwriting", overwriting}});
}
