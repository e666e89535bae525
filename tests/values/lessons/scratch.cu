// Scratch memory, a table of pointers and padded rows. The edit changes them, and not the result.
#define EDITED 0
struct Entry {
    float *row;
    int length;
};
__global__ void stage(float *scratch) {
    scratch[EDITED ? 31 - threadIdx.x : threadIdx.x] = threadIdx.x;
}
__global__ void spread(const float *scratch, float *rows, size_t pitch, Entry *table) {
    float *row = reinterpret_cast<float *>(reinterpret_cast<char *>(rows) + threadIdx.x * pitch);
    for (int i = 0; i < 5; i++)
        row[i] = scratch[EDITED ? 31 - threadIdx.x : threadIdx.x] + i;
    row[5] = EDITED; // in the padding
    table[threadIdx.x].row = row;
    table[threadIdx.x].length = 5;
}
int main() {
    float *unused, *scratch, *rows, copy[32][5];
    Entry *table;
    size_t pitch;
    cudaMalloc(&unused, EDITED ? 8 << 20 : 256);
    cudaMalloc(&scratch, 32 * sizeof *scratch);
    cudaMalloc(&table, 32 * sizeof *table);
    cudaMemset(table, 0, 32 * sizeof *table);
    cudaMallocPitch(&rows, &pitch, sizeof copy[0], 32);
    stage<<<1, 32>>>(scratch);
    spread<<<1, 32>>>(scratch, rows, pitch, table);
    cudaMemcpy2D(copy, sizeof copy[0], rows, pitch, sizeof copy[0], 32, cudaMemcpyDeviceToHost);
    cudaFree(scratch);
}
