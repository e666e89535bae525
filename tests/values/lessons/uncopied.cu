// A benchmark that never looks at its result. The edit loses the last value.
#define EDITED 0
__global__ void halves(float *out, int count) {
    out[threadIdx.x] = int(threadIdx.x) < count - EDITED ? 0.5f * threadIdx.x : 0;
}
int main() {
    float *out;
    cudaMalloc(&out, 128 * sizeof *out);
    halves<<<1, 128>>>(out, 128);
    cudaFree(out);
}
