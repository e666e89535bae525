// The edit turns one double into nan, which no tolerance may let through.
#include <cmath>
#define EDITED 0
__global__ void roots(double *out) {
    out[threadIdx.x] = sqrt(double(threadIdx.x) - EDITED * 1e-9);
}
int main() {
    double *out, copy[64];
    cudaMalloc(&out, sizeof copy);
    roots<<<1, 64>>>(out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
}
