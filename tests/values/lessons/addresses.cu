// Inputs that hold an address, and that no kernel writes. They are no results. The edit drops one.
#include <cstdint>
#define EDITED 0
struct Span {
    float *start;
};
__global__ void fill(unsigned *numbers, Span *spans, float *out) {
    out[threadIdx.x] = (numbers[0] | numbers[1]) && (!spans || spans->start == out);
}
int main() {
    unsigned *numbers;
    Span *spans;
    float *out, copy[32];
    cudaMalloc(&numbers, sizeof(std::uintptr_t));
    cudaMalloc(&spans, sizeof *spans);
    cudaMalloc(&out, sizeof copy);
    // Among a million random integers, two neighbours can spell an address by chance.
    cudaMemcpy(numbers, &out, sizeof(std::uintptr_t), cudaMemcpyHostToDevice);
    cudaMemcpy(spans, &out, sizeof *spans, cudaMemcpyHostToDevice);
    fill<<<1, 32>>>(numbers, EDITED ? nullptr : spans, out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
}
