// What refused launches and bad calls return. errors.expected is what a real GPU printed.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_80 -o errors errors.cu
// Run: ./errors

#include <cstdio>

#define SHOW(call) show(#call, (call))
#define SHOW_LAUNCH(...) show(#__VA_ARGS__, (store<<<__VA_ARGS__>>>(device), cudaGetLastError()))

__device__ int variable[2];

__global__ void store(int *target) {
    *target = 1;
}

void show(const char *what, cudaError_t error) {
    printf("%s: %d %s, %s\n", what, error, cudaGetErrorName(error), cudaGetErrorString(error));
}

int main() {
    int *device, *other, host[1024] = {};
    float time;
    cudaEvent_t event;
    SHOW(cudaMalloc(&device, 1024));
    SHOW_LAUNCH(1, 1024);
    SHOW_LAUNCH(1, 1025);
    SHOW_LAUNCH(0, 1);
    SHOW_LAUNCH(1, dim3(32, 32, 2));
    SHOW_LAUNCH(1, dim3(1, 1, 65));
    SHOW_LAUNCH(dim3(1, 65536), 1);
    SHOW_LAUNCH(1, 1, 48 * 1024);
    SHOW_LAUNCH(1, 1, 48 * 1024 + 1);

    SHOW(cudaMemcpy(host, device, 1028, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 1028, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, nullptr, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(host, 4, device, 8, 8, 2, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(variable, host, 12));
    SHOW(cudaMemset(device, 0, 1028));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(nullptr));
    SHOW(cudaMalloc(&other, size_t(1) << 60));
    SHOW(cudaSetDevice(99));
    SHOW(cudaEventCreate(&event));
    SHOW(cudaEventElapsedTime(&time, event, event));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    store<<<1, 1>>>(nullptr);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&other, 4));
}
