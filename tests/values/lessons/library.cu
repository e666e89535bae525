// cuBLAS computes the result. The edit changes its factor.
#include <cublas_v2.h>
#include <vector>
#define EDITED 0
int main() {
    const int n = 64;
    std::vector<float> host(n * n);
    for (int i = 0; i < n * n; i++)
        host[i] = 0.5f + i % 7;
    float *a, *c, alpha = EDITED ? 1.5f : 1, beta = 0;
    cudaMalloc(&a, n * n * sizeof *a);
    cudaMalloc(&c, n * n * sizeof *c);
    cudaMemcpy(a, host.data(), n * n * sizeof *a, cudaMemcpyHostToDevice);
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &alpha, a, n, a, n, &beta, c, n);
    cudaMemcpy(host.data(), c, n * n * sizeof *c, cudaMemcpyDeviceToHost);
    cublasDestroy(handle);
}
