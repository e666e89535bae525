// Copies back to the host. Also built with per-thread default streams.
#include "scene.cuh"

#include <sys/mman.h>
#include <thread>

__device__ int symbol[COUNT];

static void synchronous() {
    int *device = device_buffer(), *other = device_buffer(), *pinned = pinned_buffer(), *managed;
    std::vector<int> host(COUNT);
    for (int i = 0; i < COUNT; i++)
        host[i] = i;
    CHECK(cudaMemcpy(device, host.data(), BYTES, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(host.data(), device, BYTES, cudaMemcpyDeviceToHost));
    expect_filled(0, "None");
    launch_fill(device, 1);
    CHECK(cudaMemcpy(host.data(), device, BYTES, cudaMemcpyDefault));
    expect_filled(1);
    CHECK(cudaMemcpy(pinned, device + 1, 4, cudaMemcpyDefault));
    expect_filled(2, "fill", 1);
    CHECK(cudaMemcpyToSymbol(symbol, host.data(), BYTES));
    CHECK(cudaMemcpyFromSymbol(pinned, symbol, 40, 8));
    expect_filled(3, "fill", 10);
    CHECK(cudaMemcpyFromSymbolAsync(pinned, symbol, BYTES));
    expect_filled(1);
    CHECK(cudaMallocManaged(&managed, BYTES));
    launch_fill(managed, 4);
    CHECK(cudaMemcpy(host.data(), managed, BYTES, cudaMemcpyDefault));
    expect_filled(4);
    // None of these brings anything back.
    CHECK(cudaMemcpy(other, device, BYTES, cudaMemcpyDefault));
    CHECK(cudaMemcpy(managed, device, BYTES, cudaMemcpyDefault));
    CHECK(cudaMemcpy(device, pinned, BYTES, cudaMemcpyDefault));
    CHECK(cudaMemcpy(pinned, host.data(), BYTES, cudaMemcpyDefault));
    CHECK(cudaMemcpy(pinned, host.data(), BYTES, cudaMemcpyHostToHost));
    CHECK(cudaMemcpy(pinned, device, 0, cudaMemcpyDeviceToHost));
}

static void pitched() {
    int *device = device_buffer(), *pinned = pinned_buffer();
    std::vector<int> host(COUNT, getpid()); // padding that differs from run to run
    memcpy(pinned, host.data(), BYTES);
    launch_fill(device, 0);
    CHECK(cudaMemcpy2D(host.data(), 100, device, 256, 40, 7, cudaMemcpyDeviceToHost));
    expect_filled(0, "fill", 10, 7, 64);
    CHECK(cudaMemcpy2DAsync(pinned, 100, device, 256, 40, 7, cudaMemcpyDefault));
    expect_filled(0, "fill", 10, 7, 64);

    cudaMemcpy3DParms volume = {};
    volume.srcPtr = make_cudaPitchedPtr(device, 256, 256, 4);
    volume.dstPtr = make_cudaPitchedPtr(host.data(), 100, 100, 9);
    volume.dstPos = make_cudaPos(8, 2, 1);
    volume.extent = make_cudaExtent(40, 4, 3);
    volume.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&volume));
    expect_filled(0, "fill", 10, 12, 64);
    volume.dstPtr.ptr = pinned;
    CHECK(cudaMemcpy3DAsync(&volume));
    expect_filled(0, "fill", 10, 12, 64);

    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    CHECK(cudaMallocArray(&array, &format, 10, 7));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, device, 256, 40, 7, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy2DFromArray(host.data(), 100, array, 0, 0, 40, 7, cudaMemcpyDeviceToHost));
    expect_filled(0, "fill", 10, 7, 64);
}

// The buffer is wiped or reused as soon as each kind of wait allows.
static void reuse() {
    int *device = device_buffer(), *pinned = pinned_buffer(), round = 0;
    cudaStream_t stream = new_stream();
    cudaEvent_t done;
    CHECK(cudaEventCreate(&done));
    auto issue = [&] {
        delay(stream);
        launch_fill(device, ++round, stream);
        copy_back(pinned, device, stream);
        CHECK(cudaEventRecord(done, stream));
        expect_filled(round);
    };
    auto wipe = [](void *buffer) { memset(buffer, 0, BYTES); };
    for (int wait = 0; wait < 5; wait++) {
        issue();
        issue();
        if (wait == 0)
            CHECK(cudaStreamSynchronize(stream));
        if (wait == 1)
            CHECK(cudaEventSynchronize(done));
        if (wait == 2)
            CHECK(cudaDeviceSynchronize());
        while (wait == 3 && cudaStreamQuery(stream) == cudaErrorNotReady) {
        }
        while (wait == 4 && cudaEventQuery(done) == cudaErrorNotReady) {
        }
        wipe(pinned);
    }
    issue();
    CHECK(cudaLaunchHostFunc(stream, wipe, pinned));
    issue();
    CHECK(cudaFreeHost(pinned));

    pinned = (int *)mmap(0, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    issue(); // pageable
    wipe(pinned);
    CHECK(cudaHostRegister(pinned, BYTES, 0));
    issue();
    CHECK(cudaHostUnregister(pinned));
    munmap(pinned, BYTES);

    pinned = pinned_buffer();
    issue();
    CHECK(cudaDeviceReset());
    device = device_buffer(), pinned = pinned_buffer();
    delay();
    launch_fill(device, 99);
    copy_back(pinned, device, 0); // and the program ends
    expect_filled(99);
}

// The first stream's copy finishes last.
static void streams() {
    cudaStream_t slow = new_stream(), fast = new_stream();
    int *a = device_buffer(), *b = device_buffer(), *to_a = pinned_buffer(),
        *to_b = pinned_buffer();
    launch_fill(a, 1, slow);
    delay(slow);
    copy_back(to_a, a, slow);
    expect_filled(1, "spin");
    launch_fill(b, 2, fast);
    copy_back(to_b, b, fast);
    expect_filled(2);
    CHECK(cudaStreamDestroy(slow));
    CHECK(cudaDeviceSynchronize());
}

extern "C" __global__ void await_flag(volatile int *flag) {
    for (long long start = clock64(); !*flag;)
        if (clock64() - start > 4000000000LL)
            __trap();
}

// The copy can finish only once the call that issued it has returned.
static void gated() {
    int *device = device_buffer(), *pinned = pinned_buffer(), *flag = pinned_buffer();
    cudaStream_t stream = new_stream();
    *flag = 0;
    launch_fill(device, 1, stream);
    await_flag<<<1, 1, 0, stream>>>(flag);
    copy_back(pinned, device, stream);
    *(volatile int *)flag = 1;
    CHECK(cudaStreamSynchronize(stream));
    expect_filled(1, "await_flag");
}

static void threads() {
    enum { THREADS = 4, ROUNDS = 50 };
    std::vector<std::thread> pool;
    for (int t = 0; t < THREADS; t++)
        pool.emplace_back([t] {
            int *device = device_buffer(), *pinned = pinned_buffer();
            for (int round = 0; round < ROUNDS; round++) {
                launch_fill(device, t * ROUNDS + round, cudaStreamPerThread);
                copy_back(pinned, device, cudaStreamPerThread);
            }
        });
    for (auto &thread : pool)
        thread.join();
    for (int i = 0; i < THREADS * ROUNDS; i++)
        expect_filled(i);
}

static void batch() {
    int *device = device_buffer(), *pinned = pinned_buffer();
    cudaStream_t stream = new_stream();
    launch_fill(device, 0, stream);
#if CUDART_VERSION >= 13000
    void *to[] = {pinned, pinned + 100};
    const void *from[] = {device, device + 7};
    size_t sizes[] = {40, 80};
    cudaMemcpyAttributes order = {};
    order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    CHECK(cudaMemcpyBatchAsync(to, from, sizes, 2, order, stream));
    expect_filled(0, "fill", 10);
    expect_filled(7, "fill", 20);
#if CUDART_VERSION >= 13020
    CHECK(cudaMemcpyWithAttributesAsync(pinned + 200, device + 9, 40, &order, stream));
    expect_filled(9, "fill", 10);
#endif
#else
    copy_back(pinned, device, stream);
    expect_filled(0);
#endif
}

// Copies that end on the device are no results, and leave the trace complete.
static void inward() {
    int *device = device_buffer(), *other = device_buffer(), *pinned = pinned_buffer();
    cudaArray_t array, second;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    CHECK(cudaMallocArray(&array, &format, 10));
    CHECK(cudaMallocArray(&second, &format, 10));
    launch_fill(device, 5);
    CHECK(cudaMemcpy2DToArrayAsync(array, 0, 0, pinned, 40, 40, 1, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2DArrayToArray(second, 0, 0, array, 0, 0, 40, 1));
    CHECK(cudaMemcpy2DFromArray(other, 40, second, 0, 0, 40, 1, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpyPeer(other, 0, device, 0, BYTES));
    CHECK(cudaMemcpyPeerAsync(other, 0, device, 0, BYTES));
    copy_back(pinned, other, 0);
    expect_filled(5);
}

int main(int argc, char **argv) {
    return play(argc, argv,
                {{"synchronous", synchronous},
                 {"pitched", pitched},
                 {"reuse", reuse},
                 {"streams", streams},
                 {"gated", gated},
                 {"threads", threads},
                 {"batch", batch},
                 {"inward", inward}});
}
