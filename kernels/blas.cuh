// cuBLAS as the yardstick for matmul.cuh and half_matmul.cuh. Link with -lcublas.
#pragma once

#include <cublas_v2.h>

#include "check.cuh"

inline void cublas_check(cublasStatus_t status, const char *call) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    std::fprintf(stderr, "FAIL: %s: %s\n", call, cublasGetStatusString(status));
    std::exit(EXIT_FAILURE);
}

class Blas {
  public:
    Blas() {
        cublas_check(cublasCreate(&handle_), "cublasCreate");
        // In this mode SGEMM keeps all of FP32's precision: no TF32.
        cublas_check(cublasSetMathMode(handle_, CUBLAS_DEFAULT_MATH), "cublasSetMathMode");
    }
    Blas(const Blas &) = delete;
    Blas &operator=(const Blas &) = delete;
    ~Blas() {
        cublas_check(cublasDestroy(handle_), "cublasDestroy");
    }

    // Queues the row-major C = A B. To column-major cuBLAS each matrix looks transposed, so ask
    // it for B' A', which is C'.
    void matmul(const float *a, const float *b, float *c, int m, int n, int k) const {
        const float one = 1, zero = 0;
        cublas_check(
            cublasSgemm(handle_, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n),
            "cublasSgemm");
    }

    // The same with half inputs and float sums, on tensor cores.
    void matmul(const __half *a, const __half *b, float *c, int m, int n, int k) const {
        const float one = 1, zero = 0;
        cublas_check(cublasGemmEx(handle_, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F,
                                  n, a, CUDA_R_16F, k, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                                  CUBLAS_GEMM_DEFAULT),
                     "cublasGemmEx");
    }

  private:
    cublasHandle_t handle_;
};
