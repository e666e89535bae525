// The warp's size and its masks. A back end includes this once __host__ and __device__ are defined.
#pragma once

#include <type_traits>

// The build chooses the size, so that host and device code agree on it. Each back end checks that
// its device has warps of that size.
#ifndef GPUREC_WARP_SIZE
#define GPUREC_WARP_SIZE 32
#endif

namespace warp {

constexpr int size = GPUREC_WARP_SIZE;
static_assert(size == 8 || size == 16 || size == 32 || size == 64,
              "GPUREC_WARP_SIZE must be 8, 16, 32 or 64");

// A set of lanes: bit i stands for lane i. C++ does arithmetic on a mask of 8 or 16 bits as an int,
// so the complement of a mask is `full ^ mask`, not `~mask`.
using Mask = std::conditional_t<
    size == 64, unsigned long long,
    std::conditional_t<size == 32, unsigned,
                       std::conditional_t<size == 16, unsigned short, unsigned char>>>;
constexpr Mask full = static_cast<Mask>(~0ull);

// Lanes 0 to count - 1.
__host__ __device__ constexpr Mask first_lanes(int count) {
    return count >= size ? full : static_cast<Mask>((Mask{1} << count) - 1);
}

__host__ __device__ constexpr bool contains(Mask mask, int lane) {
    return mask == full || ((mask >> lane) & 1) != 0;
}

namespace backend {

// A shuffle as the caller asked for it, for hardware that finds the source lane by itself.
struct Shuffle {
    enum Kind { from, down, up, across } kind;
    int operand, width;
};

} // namespace backend
} // namespace warp
