// Pixels whose bytes pass for floats. The edit inverts red, which is their lowest byte.
#define EDITED 0
struct Pixel {
    unsigned char red, green, blue, alpha;
};
__global__ void paint(Pixel *pixels) {
    unsigned char shade = threadIdx.x;
    pixels[threadIdx.x] = {(unsigned char)(EDITED ? 255 - shade : shade), 9, 200, 64};
}
int main() {
    Pixel *pixels, copy[256];
    cudaMalloc(&pixels, sizeof copy);
    paint<<<1, 256>>>(pixels);
    cudaMemcpy(copy, pixels, sizeof copy, cudaMemcpyDeviceToHost);
}
