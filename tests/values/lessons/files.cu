// Writes a table with a time in it, a picture and some bytes. The edit changes one thing in each.
#include <cstdio>
#include <unistd.h>
#define EDITED 0
__global__ void shade(unsigned char *pixels) {
    pixels[threadIdx.x] = threadIdx.x + 100 * (EDITED && threadIdx.x == 19);
}
int main() {
    unsigned char *pixels, copy[64];
    cudaMalloc(&pixels, sizeof copy);
    shade<<<1, 64>>>(pixels);
    cudaMemcpy(copy, pixels, sizeof copy, cudaMemcpyDeviceToHost);
    FILE *table = fopen("table.txt", "w"), *picture = fopen("shades.pgm", "w"),
         *raw = fopen("shades.raw", "w");
    fprintf(table, "took %.3f ms\nshade: %d\n", 1 + getpid() % 997 / 1000.0, copy[19]);
    fprintf(picture, "P5\n8 8\n255\n");
    fwrite(copy, 1, sizeof copy, picture);
    fputc(0xff, raw);
    fwrite(copy, 1, sizeof copy, raw);
}
