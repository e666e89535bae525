// Lanes part at a branch or loop and meet again after it, also where a helper asks for the mask.
__device__ unsigned long long seen[4];

__device__ unsigned long long active() {
    return __activemask();
}

__global__ void diverge() {
    int lane = threadIdx.x;
    if (lane % 4 == 0)
        seen[0] = active();
    else if (lane < 8)
        seen[1] = active();
    for (int turn = 0; turn < lane % 3; turn++)
        seen[2] = active();
    if (lane < 30)
        seen[3] = active();
}

int main() {
    diverge<<<1, warpSize>>>();
    unsigned long long masks[4];
    cudaMemcpyFromSymbol(masks, seen, sizeof masks);
    printf("%llx %llx %llx %llx\n", masks[0], masks[1], masks[2], masks[3]);
}
