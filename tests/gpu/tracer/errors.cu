// Failures that the program ignores, and answers that only look like failures.
#include "scene.cuh"

#include <cuda.h>

static void bad_launch() {
    spin<<<1, 4096>>>(1);
    cudaDeviceSynchronize();
}

static void fault() {
    delay();
    launch_fill(nullptr, 0);
}

static void fault_then_reset() {
    fault();
    cudaDeviceReset();
}

static void fault_then_copy() {
    int *device = device_buffer(), *pinned = pinned_buffer();
    fault();
    cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost);
    cudaFreeHost(pinned);
}

static void repeated() {
    for (int i = 0; i < 1000; i++) {
        cudaSetDevice(1000);
        cudaGetLastError();
    }
}

static void own_driver_call() {
    CUdevice device;
    CHECK(cudaFree(nullptr));
    cuDeviceGet(&device, 1000);
}

static void harmless() {
    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    delay();
    while (cudaStreamQuery(0) != cudaSuccess && cuStreamQuery(0) != CUDA_SUCCESS) {
    }
    cudaGetErrorString(cudaErrorInvalidValue);
    cudaGetErrorName(cudaErrorInvalidValue);
    cudaCreateChannelDesc<float4>();
    CHECK(cudaDeviceReset());
}

static void driver_only() {
    CUcontext context;
    CUdeviceptr device;
    int host;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuMemAlloc(&device, sizeof host));
    CHECK(cuMemsetD32(device, 5, 1));
    CHECK(cuMemcpyDtoH(&host, device, sizeof host));
    expect_filled(5, "None", 1);
    CHECK(cuDevicePrimaryCtxRelease(0));
}

int main(int argc, char **argv) {
    return play(argc, argv,
                {{"bad_launch", bad_launch},
                 {"first_call", [] { cudaSetDevice(1000); }},
                 {"fault", fault},
                 {"fault_then_reset", fault_then_reset},
                 {"fault_then_copy", fault_then_copy},
                 {"repeated", repeated},
                 {"own_driver_call", own_driver_call},
                 {"harmless", harmless},
                 {"driver_only", driver_only}});
}
