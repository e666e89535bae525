// The warp API: who is in my warp, votes and shuffles. Day 21 shows it lane by lane.
//
// Every lane named in a collective's mask must make the same call with the same mask. The default
// is members(), which is right wherever the whole warp gets there, in a partial last warp and in
// 2D and 3D blocks too. Inside a branch, pass the ballot of the branch's condition.
#pragma once

#include <cstring>
#include <cuda_runtime.h>
#include <type_traits>

// NVIDIA's warps have 32 lanes. The host back end can also run with 64.
#ifndef GPUREC_WARP_SIZE
#define GPUREC_WARP_SIZE 32
#endif

namespace warp {

constexpr int size = GPUREC_WARP_SIZE;
static_assert(size == 32 || size == 64, "a mask has 32 or 64 bits");

// A set of lanes: bit i stands for lane i.
using Mask = std::conditional_t<size == 64, unsigned long long, unsigned>;
constexpr Mask full = ~Mask{0};

// Lanes 0 to count - 1.
__host__ __device__ constexpr Mask first_lanes(int count) {
    return count >= size ? full : (Mask{1} << count) - 1;
}

__host__ __device__ constexpr bool contains(Mask mask, int lane) {
    return mask == full || ((mask >> lane) & 1) != 0;
}

__device__ inline int count(Mask mask) {
    return __popcll(mask);
}

// The lowest lane in the mask, or -1 if it is empty.
__device__ inline int lowest(Mask mask) {
    return __ffsll(static_cast<long long>(mask)) - 1;
}

// snippet: lanes
// Warps are cut from the block's threads in this order: x fastest, then y, then z.
__device__ inline unsigned thread_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline int lane() {
    return thread_in_block() % size;
}

// This warp's number within its block.
__device__ inline int index() {
    return thread_in_block() / size;
}

// The lanes that this warp was launched with: all of them, except in a block's partial last warp.
__device__ inline Mask members() {
    return first_lanes(blockDim.x * blockDim.y * blockDim.z - index() * size);
}
// end snippet

// The lanes that happen to execute this call together. That may be fewer than took the branch, so
// it is no substitute for a ballot.
__device__ inline Mask active() {
    return __activemask();
}

__device__ inline bool all(bool vote, Mask mask = members()) {
    return __all_sync(mask, vote) != 0;
}

__device__ inline bool any(bool vote, Mask mask = members()) {
    return __any_sync(mask, vote) != 0;
}

// The lanes of the mask that voted true.
__device__ inline Mask ballot(bool vote, Mask mask = members()) {
    return __ballot_sync(mask, vote) & mask;
}

namespace detail {

// The hardware moves 32 bits at a time, so any other type travels as words.
template <typename T, typename Move> __device__ T move_words(T value, Move move) {
    static_assert(std::is_trivially_copyable<T>::value, "a shuffle copies bytes");
    constexpr int word_count = (sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned);
    unsigned words[word_count] = {};
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int i = 0; i < word_count; i++)
        words[i] = move(words[i]);
    memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
}

} // namespace detail

// Shuffles. `width`, a power of two up to `size`, splits the warp into groups that each number
// their lanes from 0. A lane whose source lies outside its group or the mask keeps its own value
// (the bare intrinsics leave the second case undefined).

// The value of lane `source` (modulo width) of this lane's group.
template <typename T>
__device__ T shuffle(T value, int source, int width = size, Mask mask = members()) {
    const T moved = detail::move_words(
        value, [=](unsigned word) { return __shfl_sync(mask, word, source, width); });
    return contains(mask, (lane() & ~(width - 1)) | (source & (width - 1))) ? moved : value;
}

// The value of the lane `delta` above this one, for 0 <= delta < size.
template <typename T>
__device__ T shuffle_down(T value, int delta, int width = size, Mask mask = members()) {
    const T moved = detail::move_words(
        value, [=](unsigned word) { return __shfl_down_sync(mask, word, delta, width); });
    return contains(mask, (lane() + delta) & (size - 1)) ? moved : value;
}

// The value of the lane `delta` below this one, for 0 <= delta < size.
template <typename T>
__device__ T shuffle_up(T value, int delta, int width = size, Mask mask = members()) {
    const T moved = detail::move_words(
        value, [=](unsigned word) { return __shfl_up_sync(mask, word, delta, width); });
    return contains(mask, (lane() - delta) & (size - 1)) ? moved : value;
}

// The value of lane `lane() ^ bits`, for 0 <= bits < size. With bits >= width, as on the hardware,
// a lane can read from an earlier group but not from a later one.
template <typename T>
__device__ T shuffle_xor(T value, int bits, int width = size, Mask mask = members()) {
    const T moved = detail::move_words(
        value, [=](unsigned word) { return __shfl_xor_sync(mask, word, bits, width); });
    return contains(mask, lane() ^ bits) ? moved : value;
}

// Sums over a whole warp. `mask` is members(), or `full` where the caller knows that it is.

// The total, in every lane.
// snippet: warp-sum
template <typename T> __device__ T sum(T value, Mask mask = members()) {
#pragma unroll
    for (int delta = size / 2; delta > 0; delta /= 2) {
        const T above = shuffle_down(value, delta, size, mask);
        if (contains(mask, (lane() + delta) % size))
            value += above;
    }
    return shuffle(value, 0, size, mask); // Only lane 0 has met every value once.
}
// end snippet

// The total of this lane and those below it.
// snippet: warp-scan
template <typename T> __device__ T inclusive_sum(T value, Mask mask = members()) {
#pragma unroll
    for (int delta = 1; delta < size; delta *= 2) {
        const T below = shuffle_up(value, delta, size, mask);
        if (lane() >= delta)
            value += below;
    }
    return value;
}
// end snippet

} // namespace warp
