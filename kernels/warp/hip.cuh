// The HIP back end of warp.cuh, for AMD's GPUs. It has been compiled for them, but run only on the
// host back end.
//
// A wave runs in lockstep, so HIP's classic intrinsics take no mask and wait for nobody: they see
// whichever lanes execute them. That can be more than the caller's mask, so each vote is cut to it.
#pragma once

#include <cassert>
#include <hip/hip_runtime.h>

#include "lanes.cuh"

// Only the device pass knows the target. The host pass is told 64 whatever it is.
#ifdef __HIP_DEVICE_COMPILE__
static_assert(warp::size == __AMDGCN_WAVEFRONT_SIZE,
              "define GPUREC_WARP_SIZE as this target's wave size: 64 for gfx9, 32 from gfx10 on");
#endif

namespace warp {
namespace backend {

__device__ inline int count(Mask mask) {
    return __builtin_popcountll(mask);
}

__device__ inline int lowest(Mask mask) {
    return mask == 0 ? -1 : __builtin_ctzll(mask);
}

__device__ inline Mask active() {
    return static_cast<Mask>(__ballot(true));
}

__device__ inline void require_present([[maybe_unused]] Mask mask) {
    assert((mask & members() & ~active()) == 0 && "every lane of the mask must be at this call");
}

__device__ inline Mask ballot(bool vote, Mask mask) {
    require_present(mask);
    return static_cast<Mask>(__ballot(vote)) & mask;
}

__device__ inline bool all(bool vote, Mask mask) {
    return ballot(!vote, mask) == 0;
}

__device__ inline bool any(bool vote, Mask mask) {
    return ballot(vote, mask) != 0;
}

// All of HIP's shuffles are this one instruction, and their edge rules are not quite CUDA's: for
// example, __shfl does not take its source modulo the width.
__device__ inline unsigned read(unsigned word, int source, Shuffle, Mask mask) {
    require_present(mask);
    return __shfl(word, source, size);
}

} // namespace backend
} // namespace warp
