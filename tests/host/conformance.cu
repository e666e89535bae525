// Warp, barrier and atomic cases whose results CUDA defines. The host back end must print what a
// real GPU printed, which is conformance.expected.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_80 -o conformance conformance.cu
// Run: ./conformance

#include <cstdio>
#include <cstdlib>

constexpr unsigned full = 0xffffffff;
constexpr int most_results = 256;
using Result = long long;

__device__ Result results[most_results];
__constant__ int weights[4];

__device__ int rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ int lane() {
    return rank() % warpSize;
}
__device__ int threads() {
    return blockDim.x * blockDim.y * blockDim.z;
}
// The lanes that exist in the caller's warp.
__device__ unsigned present() {
    int count = threads() - (rank() - lane());
    return count >= 32 ? full : (1u << count) - 1;
}
__device__ void give(Result value) {
    results[rank()] = value;
}

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        printf("CUDA failed: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// Prints the first `count` results, with a run of equal ones as VALUE*TIMES, and clears them all.
void show(const char *name, int count, const char *format = " %lld") {
    Result values[most_results], zeros[most_results] = {};
    check(cudaGetLastError());
    check(cudaMemcpyFromSymbol(values, results, sizeof values));
    check(cudaMemcpyToSymbol(results, zeros, sizeof zeros));
    printf("%s:", name);
    for (int i = 0, run; i < count; i += run) {
        for (run = 1; i + run < count && values[i + run] == values[i];)
            run++;
        printf(format, values[i]);
        if (run > 1)
            printf("*%d", run);
    }
    printf("\n");
}

enum Shuffle { FROM, UP, DOWN, XOR };

template <Shuffle kind, class T> __global__ void shuffle(int operand, int width, T scale) {
    T value = scale * rank();
    give(kind == FROM   ? __shfl_sync(full, value, operand, width)
         : kind == UP   ? __shfl_up_sync(full, value, operand, width)
         : kind == DOWN ? __shfl_down_sync(full, value, operand, width)
                        : __shfl_xor_sync(full, value, operand, width));
}

template <Shuffle kind> void show_shuffles(const char *name) {
    for (int width : {1, 2, 8, 16, 32})
        for (int operand : {0, 1, 5, 16, 31}) {
            char label[64];
            snprintf(label, sizeof label, "%s %d width %d", name, operand, width);
            shuffle<kind><<<1, 32>>>(operand, width, 1);
            show(label, 32);
        }
    shuffle<kind><<<1, dim3(8, 4, 2)>>>(3, 16, 1.0 * (1LL << 40));
    show("  doubles in a 3D block", 64, " %llx");
}

__global__ void rotate_partial_warp() {
    give(__shfl_sync(present(), rank(), (lane() + 1) % __popc(present())));
}
__global__ void source_wraps() {
    give(__shfl_sync(full, rank(), lane() * 7 + 40, 8));
}
__global__ void ballot() {
    give(__ballot_sync(present(), rank() % 3 == 0));
}
__global__ void all_and_any() {
    give(10 * !!__all_sync(present(), rank() < 50) + !!__any_sync(present(), rank() == 70));
}
__global__ void divergent_ballots() {
    unsigned odd = __ballot_sync(present(), lane() & 1);
    if (lane() & 1)
        give(__ballot_sync(odd, lane() > 4) & odd);
    else
        give(__ballot_sync(present() & ~odd, lane() < 6) & ~odd);
}
__global__ void divergent_shuffles() {
    int value = rank();
    if (lane() < 8)
        for (int step = 4; step > 0; step /= 2)
            value += __shfl_xor_sync(0xff, value, step);
    else if (lane() >= 16)
        value = __shfl_sync(0xffff0000, value, 20);
    give(value + 1000 * __shfl_sync(full, value, 0));
}
__global__ void one_mask_in_two_branches() {
    if (lane() % 2)
        give(__shfl_sync(full, 100 + rank(), 0));
    else
        give(__shfl_sync(full, 200 + rank(), 1));
}
__global__ void shrinking_loop() {
    Result total = 0;
    unsigned mask = full;
    for (int turn = 0; mask = __ballot_sync(mask, turn < lane() / 4), mask >> lane() & 1; turn++)
        total += __popc(mask);
    give(total);
}
__global__ void match_and_reduce() {
    int same;
    __match_all_sync(full, rank() / 40, &same);
    unsigned peers = __match_any_sync(full, rank() / 5);
    give(__reduce_add_sync(peers, rank()) * 1000 + __reduce_max_sync(full, rank()) * 10 + !!same);
}
// CUDA promises no more of the active mask than this.
__global__ void active_mask_bounds() {
    unsigned taken = __ballot_sync(present(), lane() % 3 == 0);
    if (lane() % 3 == 0) {
        unsigned active = __activemask();
        give((active >> lane() & 1) && !(active & ~taken));
    }
    __syncthreads();
}
__global__ void exchange_through_syncwarp() {
    __shared__ int slots[64];
    slots[rank()] = rank();
    __syncwarp();
    give(slots[rank() ^ 31]);
}

__global__ void voting_barriers() {
    int count = __syncthreads_count(rank() % 3 == 0 ? 7 : 0);
    int every = !!__syncthreads_and(rank() + 1), not_every = !!__syncthreads_and(rank() != 65);
    int some = !!__syncthreads_or(rank() == 65), none = !!__syncthreads_or(0);
    give(count * 10000 + every * 1000 + not_every * 100 + some * 10 + none);
}
__global__ void scan_in_dynamic_memory() {
    extern __shared__ int sums[];
    sums[rank()] = weights[rank() % 4];
    for (int step = 1; step < threads(); step *= 2) {
        __syncthreads();
        int below = rank() >= step ? sums[rank() - step] : 0;
        __syncthreads();
        sums[rank()] += below;
    }
    give(sums[rank()]);
}
__global__ void loop_until_all_agree() {
    int turns = 0;
    while (__syncthreads_or(turns < rank() / 10))
        turns++;
    give(turns);
}
__global__ void sum_per_block() {
    __shared__ int sum;
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (rank() == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, rank() * block + threadIdx.y);
    __syncthreads();
    if (rank() == threads() - 1)
        results[block] = sum;
}

struct Counters {
    int sum, difference, least, most, either, both = -1, parity, winners, owner = -1, locked, lock;
    unsigned up, down, token, tokens;
    unsigned long long wide;
    float single;
    double twice;
};

__global__ void update_counters(Counters *c) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&c->sum, id);
    atomicSub(&c->difference, 3);
    atomicMin(&c->least, 50 - id);
    atomicMax(&c->most, id % 77);
    atomicOr(&c->either, 1 << id % 20);
    atomicAnd(&c->both, ~(1 << id % 9));
    atomicXor(&c->parity, id * id);
    atomicInc(&c->up, 16);
    atomicDec(&c->down, 22);
    atomicAdd(&c->wide, 1ULL << 33);
    atomicAdd(&c->single, 0.5f);
    atomicAdd(&c->twice, id * 0.25);
    atomicAdd(&c->tokens, atomicExch(&c->token, id));
    if (atomicCAS(&c->owner, -1, id) == -1)
        atomicAdd(&c->winners, 1);
    while (atomicCAS(&c->lock, 0, 1) != 0) {
    }
    __threadfence();
    *(volatile int *)&c->locked += 2;
    __threadfence();
    atomicExch(&c->lock, 0);
}
__global__ void wait_for_a_later_thread() {
    __shared__ int flag;
    if (rank() == 0)
        flag = 0;
    __syncthreads();
    if (rank() == 63)
        atomicExch(&flag, 9);
    int seen;
    while ((seen = atomicAdd(&flag, 0)) == 0) {
    }
    give(seen);
}

void show_counters() {
    Counters c = {}, *on_device;
    check(cudaMalloc(&on_device, sizeof c));
    check(cudaMemcpy(on_device, &c, sizeof c, cudaMemcpyHostToDevice));
    update_counters<<<3, 70>>>(on_device);
    check(cudaMemcpy(&c, on_device, sizeof c, cudaMemcpyDeviceToHost));
    check(cudaFree(on_device));
    printf("atomics: add %d sub %d min %d max %d or %x and %x xor %x inc %u dec %u\n", c.sum,
           c.difference, c.least, c.most, c.either, c.both, c.parity, c.up, c.down);
    printf("atomics: wide %llx float %g double %g exch %u cas %d lock %d\n", c.wide, c.single,
           c.twice, c.token + c.tokens, c.winners, c.locked);
}

__global__ void bits_and_conversions(int x, float half) {
    Result values[] = {__popc(x),
                       __clz(x),
                       __clz(x - x),
                       __ffs(x),
                       __brev(x),
                       __clzll(x),
                       __mul24(-x, x),
                       __umulhi(x, ~x),
                       __mulhi(-x, x),
                       min(-x, 1u),
                       max(-x, 1),
                       __float_as_int(half),
                       __float2int_rn(5 * half),
                       __float2int_rd(-half),
                       __float2int_ru(half),
                       __float2int_rz(half * 1e20f),
                       Result(8 * __saturatef(3 * half)),
                       sizeof(float3) * 100 + alignof(float4),
                       sizeof(char3) * 100 + alignof(short4)};
    give(values[rank()]);
}

#define SHOW(kernel, block, ...)                                                                   \
    (kernel<<<1, block>>>(), show(#kernel, block.x * block.y * block.z, ##__VA_ARGS__))

int main() {
    const dim3 warp(32), two_warps(64), ragged(75), ragged_3d(5, 3, 3);
    show_shuffles<FROM>("shuffle from");
    show_shuffles<UP>("shuffle up");
    show_shuffles<DOWN>("shuffle down");
    show_shuffles<XOR>("shuffle xor");
    SHOW(rotate_partial_warp, ragged_3d);
    SHOW(source_wraps, warp);
    SHOW(ballot, ragged, " %llx");
    SHOW(ballot, ragged_3d, " %llx");
    SHOW(all_and_any, ragged);
    SHOW(divergent_ballots, ragged_3d, " %llx");
    SHOW(divergent_shuffles, two_warps);
    SHOW(one_mask_in_two_branches, warp);
    SHOW(shrinking_loop, warp);
    SHOW(match_and_reduce, two_warps);
    SHOW(active_mask_bounds, ragged_3d);
    SHOW(exchange_through_syncwarp, two_warps);

    SHOW(voting_barriers, ragged);
    SHOW(loop_until_all_agree, ragged);
    const int host_weights[4] = {1, 10, -3, 2};
    check(cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights));
    scan_in_dynamic_memory<<<1, ragged, ragged.x * sizeof(int)>>>();
    show("scan_in_dynamic_memory", ragged.x);
    sum_per_block<<<dim3(2, 3, 2), dim3(16, 16, 4)>>>();
    show("sum_per_block", 12);

    show_counters();
    SHOW(wait_for_a_later_thread, two_warps);
    bits_and_conversions<<<1, 19>>>(0x123450, 0.5f);
    show("bits_and_conversions", 19);
}
