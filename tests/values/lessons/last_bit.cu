// A float4 result. The edit divides where it multiplied, which moves the last bit of some values.
#include <vector>
#define EDITED 0
__global__ void thirds(float4 *out) {
    float x = 1 + threadIdx.x * 0.37f, third = EDITED ? x / 3 : x * (1.0f / 3);
    out[threadIdx.x] = make_float4(x, third, -third, 0);
}
int main() {
    float4 *out;
    cudaMalloc(&out, 256 * sizeof *out);
    thirds<<<1, 256>>>(out);
    std::vector<float4> copy(256);
    cudaMemcpy(copy.data(), out, 256 * sizeof *out, cudaMemcpyDeviceToHost);
}
