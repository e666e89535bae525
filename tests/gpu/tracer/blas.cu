// A library's kernels and copies.
#include "scene.cuh"

#include <cublas_v2.h>

static void multiply() {
    constexpr int SIDE = 256;
    float *a = (float *)device_buffer(), *product = (float *)device_buffer();
    float one = 1, zero = 0, sum;
    std::vector<float> host(COUNT, 1);
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));
    CHECK(cublasSetVector(COUNT, sizeof(float), host.data(), 1, a, 1));
    CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, a, SIDE, a, SIDE,
                      &zero, product, SIDE));
    CHECK(cudaMemcpy(host.data(), product, BYTES, cudaMemcpyDeviceToHost));
    printf("%zu %016" PRIx64 "\n", BYTES, legacy_digest(0, host.data(), BYTES));
    CHECK(cublasSdot(blas, COUNT, a, 1, a, 1, &sum));
    CHECK(cublasDestroy(blas));
}

int main(int argc, char **argv) {
    return play(argc, argv, {{"multiply", multiply}});
}
