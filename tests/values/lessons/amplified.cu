// The edit moves last bits in the second kernel, and the third one magnifies them.
#define EDITED 0
__global__ void fill(float *x) {
    x[threadIdx.x] = 1 + threadIdx.x * 0.37f;
}
__global__ void thirds(const float *x, float *y) {
    y[threadIdx.x] = EDITED ? x[threadIdx.x] / 3 : x[threadIdx.x] * (1.0f / 3);
}
__global__ void residuals(const float *x, const float *y, float *z) {
    z[threadIdx.x] = float(3.0 * y[threadIdx.x] - x[threadIdx.x]);
}
int main() {
    float *x, *y, *z, copy[256];
    cudaMalloc(&x, sizeof copy);
    cudaMalloc(&y, sizeof copy);
    cudaMalloc(&z, sizeof copy);
    fill<<<1, 256>>>(x);
    thirds<<<1, 256>>>(x, y);
    residuals<<<1, 256>>>(x, y, z);
    cudaMemcpy(copy, z, sizeof copy, cudaMemcpyDeviceToHost);
}
