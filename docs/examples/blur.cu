// The program in docs/report.png: a moving average, with a halo in shared memory. Its own check
// looks only at the mean, so it still passes if the halo comes from the wrong place.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int count = 4096, block = 256, radius = 8;

__global__ void blur(const float *in, float *out) {
    __shared__ float tile[block + 2 * radius];
    const int t = threadIdx.x, i = blockIdx.x * block + t;
    tile[t + radius] = in[i];
    if (t < radius) {
        tile[t] = in[(i - radius + count) % count];
        tile[t + block + radius] = in[(i + block) % count];
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[t + k];
    out[i] = sum / (2 * radius + 1);
}

int main() {
    std::vector<float> values(count);
    for (int i = 0; i < count; i++)
        values[i] = 1 + std::sin(i * 1e-5F * i);
    double before = 0, after = 0;
    for (const float value : values)
        before += value;

    float *in = nullptr, *out = nullptr;
    cudaMalloc(&in, count * sizeof *in);
    cudaMalloc(&out, count * sizeof *out);
    cudaMemcpy(in, values.data(), count * sizeof *in, cudaMemcpyHostToDevice);
    blur<<<count / block, block>>>(in, out);
    cudaMemcpy(values.data(), out, count * sizeof *out, cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);

    for (const float value : values)
        after += value;
    std::puts(std::fabs(after / before - 1) < 0.01 ? "PASSED" : "FAILED");
}
