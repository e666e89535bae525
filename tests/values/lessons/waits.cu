// A loop over managed memory. The edit drops its needless waits, and changes no result.
#define EDITED 0
__global__ void add_index(float *sums) {
    sums[threadIdx.x] += threadIdx.x;
}
int main() {
    float *sums;
    cudaMallocManaged(&sums, 32 * sizeof *sums);
    cudaMemset(sums, 0, 32 * sizeof *sums);
    for (int turn = 0; turn < 3; turn++) {
        add_index<<<1, 32>>>(sums);
        if (!EDITED)
            cudaDeviceSynchronize();
    }
    cudaDeviceSynchronize();
    cudaFree(sums);
}
