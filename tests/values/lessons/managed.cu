// The host reads managed memory and then clears it. The edit makes one count wrong.
#include <cstring>
#define EDITED 0
__global__ void count_up(unsigned *counts) {
    counts[threadIdx.x] = 1000000 + threadIdx.x + (EDITED && threadIdx.x == 9);
}
int main() {
    unsigned *counts;
    cudaMallocManaged(&counts, 32 * sizeof *counts);
    count_up<<<1, 32>>>(counts);
    cudaDeviceSynchronize();
    memset(counts, 0, 32 * sizeof *counts);
    cudaFree(counts);
}
