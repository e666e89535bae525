// A kernel writes straight into the host's memory. The edit turns the signs.
#define EDITED 0
__global__ void signs(short *out) {
    out[threadIdx.x] = (EDITED ? -1 : 1) * int(threadIdx.x);
}
int main() {
    short *host, *out;
    cudaHostAlloc(&host, 32 * sizeof *host, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&out, host, 0);
    signs<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    cudaFreeHost(host);
}
