// Floats in a struct, whose type no parameter gives. The edit doubles one field.
#define EDITED 0
struct Particle {
    float x, y, speed;
};
__global__ void launch(Particle *particles) {
    particles[threadIdx.x] = {1.5f + threadIdx.x, 0.25f, (EDITED ? 6.0f : 3.0f)};
}
int main() {
    Particle *particles, copy[64];
    cudaMalloc(&particles, sizeof copy);
    launch<<<1, 64>>>(particles);
    cudaMemcpy(copy, particles, sizeof copy, cudaMemcpyDeviceToHost);
}
