// The CUDA back end of warp.cuh. The host back end runs this one too.
#pragma once

#include <cuda_runtime.h>

#include "lanes.cuh"

#ifndef GPUREC_HOST
static_assert(warp::size == 32, "NVIDIA's warps have 32 lanes: leave GPUREC_WARP_SIZE undefined");
#endif

namespace warp {
namespace backend {

__device__ inline int count(Mask mask) {
    return __popcll(mask);
}

__device__ inline int lowest(Mask mask) {
    return __ffsll(static_cast<long long>(mask)) - 1;
}

__device__ inline Mask active() {
    return __activemask();
}

__device__ inline bool all(bool vote, Mask mask) {
    return __all_sync(mask, vote) != 0;
}

__device__ inline bool any(bool vote, Mask mask) {
    return __any_sync(mask, vote) != 0;
}

__device__ inline Mask ballot(bool vote, Mask mask) {
    return __ballot_sync(mask, vote) & mask;
}

// Each instruction arrives at the same source lane by itself, which saves computing it.
__device__ inline unsigned read(unsigned word, int /* source */, Shuffle shuffle, Mask mask) {
    switch (shuffle.kind) {
    case Shuffle::down:
        return __shfl_down_sync(mask, word, shuffle.operand, shuffle.width);
    case Shuffle::up:
        return __shfl_up_sync(mask, word, shuffle.operand, shuffle.width);
    case Shuffle::across:
        return __shfl_xor_sync(mask, word, shuffle.operand, shuffle.width);
    default:
        return __shfl_sync(mask, word, shuffle.operand, shuffle.width);
    }
}

} // namespace backend
} // namespace warp
