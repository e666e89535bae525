// 400 MB of floats. The edit makes one of them wrong.
#include <vector>
#define EDITED 0
const int count = 100 * 1000 * 1000, each = 1000;
__global__ void ramp(float *out) {
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * each;
    for (int i = start; i < start + each; i++)
        out[i] = i % 1024 + (EDITED && i == 87654321);
}
int main() {
    float *out;
    cudaMalloc(&out, count * sizeof *out);
    ramp<<<count / each / 100, 100>>>(out);
    std::vector<float> copy(count);
    cudaMemcpy(copy.data(), out, count * sizeof *out, cudaMemcpyDeviceToHost);
}
