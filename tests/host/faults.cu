// One mistake for each run, chosen by name. Tests find a line by the comment at its end.
#include <cassert>
#include <string>

__global__ void early_exit() {
    if (blockIdx.x >= 1 && threadIdx.x == 5)
        return;
    __syncthreads(); // early_exit
}
__global__ void two_barriers() {
    if (threadIdx.x < 16)
        __syncthreads(); // two_barriers
    else
        __syncthreads();
}
__global__ void exited_lane() {
    if (threadIdx.x < 16)
        __shfl_down_sync(0xffffffff, 1, 1); // exited_lane
}
__global__ void deadlock() {
    if (threadIdx.x < 16)
        __ballot_sync(0xffffffff, 1); // deadlock
    __syncthreads();
}
__global__ void unequal_masks() {
    __syncwarp(threadIdx.x % 32 ? 0xffffffff : 0x3); // unequal_masks
}
__global__ void outside_mask() {
    __any_sync(0xffff, 1); // outside_mask
}
__global__ void failed_assert() {
    __syncthreads();
    assert(threadIdx.x != 7); // failed_assert
}
__global__ void global_overrun(int *data) {
    __syncthreads();
    data[threadIdx.x + 1] = 1; // global_overrun
}
__global__ void static_overrun(int *data) {
    __shared__ int tile[64];
    tile[threadIdx.x + 1] = 1; // static_overrun
    __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x];
}
__global__ void dynamic_overrun() {
    extern __shared__ int slots[];
    slots[threadIdx.x + 1] = 1; // dynamic_overrun
}
__global__ void harmless() {}

#define TRY(kernel, ...)                                                                           \
    if (mistake == #kernel)                                                                        \
    kernel<<<3, 64, 64 * sizeof(int)>>>(__VA_ARGS__)

int main(int, char **argv) {
    const std::string mistake = argv[1];
    int *data;
    cudaMalloc(&data, 64 * sizeof(int));
    TRY(early_exit);
    TRY(two_barriers);
    TRY(exited_lane);
    TRY(deadlock);
    TRY(unequal_masks);
    TRY(outside_mask);
    TRY(failed_assert);
    TRY(global_overrun, data);
    TRY(static_overrun, data);
    TRY(dynamic_overrun);
    if (mistake == "unseen_launch" || mistake == "seen_launch")
        harmless<<<1, 2048>>>(); // unseen_launch
    if (mistake == "seen_launch")
        puts(cudaGetErrorName(cudaGetLastError()));
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    cudaDeviceReset();
    harmless<<<2, 64>>>();
    return cudaDeviceSynchronize();
}
