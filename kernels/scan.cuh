// Inclusive prefix sums, modulo 2^32, in one pass over the data: the last step of day 16. The
// method is Merrill and Garland's decoupled look-back.
#pragma once

#include "check.cuh"
#include "grid.cuh"
#include "quads.cuh"
#include "warp.cuh"

// What a tile has told later tiles so far. The state (high half) and the sum (low half) share one
// 64-bit word, so a reader sees both or neither and no fence is needed.
using TileStatus = unsigned long long;
constexpr TileStatus tile_pending = 0;
constexpr TileStatus tile_own_sum = 1ull << 32;     // The sum of this tile alone.
constexpr TileStatus tile_running_sum = 2ull << 32; // The sum of this tile and all before it.

// Publishes this tile's sum and returns the sum of all earlier tiles. One whole warp calls it.
// snippet: look-back
__device__ inline unsigned look_back(volatile TileStatus *status, int tile, unsigned tile_sum) {
    if (warp::lane() == 0)
        status[tile] = tile_own_sum | tile_sum;

    unsigned before = 0;
    warp::Mask finished = 0;
    for (int earlier = tile - 1 - warp::lane(); finished == 0; earlier -= warp::size) {
        TileStatus seen = tile_running_sum; // Before tile 0, the running sum is zero.
        do {
            if (earlier >= 0)
                seen = status[earlier];
        } while (warp::any(seen == tile_pending, warp::full));

        // The nearest running sum already covers every tile behind it.
        finished = warp::ballot(seen >= tile_running_sum, warp::full);
        const bool needed = finished == 0 || warp::lane() <= warp::lowest(finished);
        before += warp::sum(needed ? static_cast<unsigned>(seen) : 0, warp::full);
    }

    if (warp::lane() == 0)
        status[tile] = tile_running_sum | (before + tile_sum);
    return before;
}
// end snippet

// Scans a warp's stretch of the input in place and returns its total. Quad q of every lane comes
// before quad q + 1 of any, because that is the order in which coalesced loads deliver them.
template <int Quads> __device__ unsigned scan_warp_quads(uint4 (&quads)[Quads]) {
    unsigned total = 0;
#pragma unroll
    for (int q = 0; q < Quads; q++) {
        const unsigned own = quad_sum(quads[q]);
        const unsigned through_own = warp::inclusive_sum(own, warp::full);
        quads[q].x += total + through_own - own;
        quads[q].y += quads[q].x;
        quads[q].z += quads[q].y;
        quads[q].w += quads[q].z;
        total += warp::shuffle(through_own, warp::size - 1, warp::size, warp::full);
    }
    return total;
}

// snippet: single-pass
template <int Threads, int Quads>
__global__ void __launch_bounds__(Threads)
    scan_single_pass(const unsigned *in, unsigned *out, size_t n, TileStatus *next_tile,
                     TileStatus *status) {
    constexpr int warps = Threads / warp::size;
    constexpr int stride = 4 * warp::size;
    static_assert(Threads % warp::size == 0 && warps <= warp::size, "one warp scans the warps");
    __shared__ int tile;
    __shared__ unsigned warp_sums[warps];

    // Blocks may start in any order. Taking a ticket means that every earlier tile has started.
    if (threadIdx.x == 0)
        tile = static_cast<int>(atomicAdd(next_tile, 1ull));
    __syncthreads();

    const size_t first =
        (static_cast<size_t>(tile) * warps + warp::index()) * Quads * stride + 4 * warp::lane();
    uint4 quads[Quads];
    load_quads(quads, in, first, stride, n);
    const unsigned warp_sum = scan_warp_quads(quads);
    if (warp::lane() == 0)
        warp_sums[warp::index()] = warp_sum;
    __syncthreads();

    if (warp::index() == 0) { // Replace each warp's sum by the sum of everything before that warp.
        const unsigned own = warp::lane() < warps ? warp_sums[warp::lane()] : 0;
        const unsigned through_own = warp::inclusive_sum(own, warp::full);
        const unsigned tile_sum = warp::shuffle(through_own, warps - 1, warp::size, warp::full);
        const unsigned before_tile = look_back(status, tile, tile_sum);
        if (warp::lane() < warps)
            warp_sums[warp::lane()] = before_tile + through_own - own;
    }
    __syncthreads();

    const unsigned before = warp_sums[warp::index()];
#pragma unroll
    for (int q = 0; q < Quads; q++) {
        const uint4 v = quads[q];
        store_quad(make_uint4(before + v.x, before + v.y, before + v.z, before + v.w), out,
                   first + q * stride, n);
    }
}
// end snippet

constexpr int scan_threads = 256;
constexpr int scan_quads = 12; // Large tiles mean few look-backs, and many loads in flight.

// How many words of scratch a scan of n elements needs: a ticket counter, and a status per tile.
template <int Threads = scan_threads, int Quads = scan_quads> size_t scan_scratch_size(size_t n) {
    return 1 + ceil_div(n, Threads * Quads * 4);
}

// Queues out[i] = in[0] + ... + in[i]. The arrays are 16-byte aligned, and may be the same one.
template <int Threads = scan_threads, int Quads = scan_quads>
void scan(const unsigned *in, unsigned *out, size_t n, TileStatus *scratch) {
    if (n == 0)
        return;
    const size_t words = scan_scratch_size<Threads, Quads>(n);
    const unsigned tiles = static_cast<unsigned>(words - 1);
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, words * sizeof *scratch));
    scan_single_pass<Threads, Quads><<<tiles, Threads>>>(in, out, n, scratch, scratch + 1);
    CUDA_CHECK_LAUNCH();
}
