// Half precision. The edit moves the f16 result by one step, and the bf16 result by a quarter.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define EDITED 0
__global__ void narrow(__half2 *fine, __nv_bfloat16 *coarse) {
    float x = 1 + threadIdx.x / 64.0f;
    fine[threadIdx.x] = __floats2half2_rn(x, x + EDITED / 1024.0f);
    coarse[threadIdx.x] = __float2bfloat16(x + EDITED / 4.0f);
}
int main() {
    __half2 *fine, fine_copy[32];
    __nv_bfloat16 *coarse, coarse_copy[32];
    cudaMalloc(&fine, sizeof fine_copy);
    cudaMalloc(&coarse, sizeof coarse_copy);
    narrow<<<1, 32>>>(fine, coarse);
    cudaMemcpy(fine_copy, fine, sizeof fine_copy, cudaMemcpyDeviceToHost);
    cudaMemcpy(coarse_copy, coarse, sizeof coarse_copy, cudaMemcpyDeviceToHost);
}
