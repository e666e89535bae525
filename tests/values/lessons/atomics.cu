// On a GPU the sums wobble in their last bits. The edit makes them 1% larger.
#define EDITED 0
__global__ void tally(float *sums) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sums[i % 37], (EDITED ? 1.01f : 1.0f) / (1 + i % 811));
}
int main() {
    float *sums, copy[37];
    cudaMalloc(&sums, sizeof copy);
    cudaMemset(sums, 0, sizeof copy);
    tally<<<512, 256>>>(sums);
    cudaMemcpy(copy, sums, sizeof copy, cudaMemcpyDeviceToHost);
}
