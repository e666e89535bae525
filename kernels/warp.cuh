// The warp API: who is in my warp, votes and shuffles, for CUDA, HIP, SYCL and the host back end.
// Day 21 shows it lane by lane, and docs/warp.md says how to build for each.
//
// Every lane named in a collective's mask must make the same call with the same mask. The default
// is members(), which is right wherever the whole warp gets there, in a partial last warp and in
// 2D and 3D blocks too. Inside a branch, pass the ballot of the branch's condition.
//
// This file holds the rules. warp/types.cuh has `size` and `Mask`. A back end supplies
// thread_in_block(), lane(), index() and members(), and the instructions in namespace `backend`.
#pragma once

#include <cstring>
#include <type_traits>

#if defined(SYCL_LANGUAGE_VERSION)
#include "warp/sycl.cuh"
#elif defined(__HIP__)
#include "warp/hip.cuh"
#else
#include "warp/cuda.cuh"
#endif

namespace warp {

__device__ inline int count(Mask mask) {
    return backend::count(mask);
}

// The lowest lane in the mask, or -1 if it is empty.
__device__ inline int lowest(Mask mask) {
    return backend::lowest(mask);
}

// The lanes that happen to execute this call together. That may be fewer than took the branch, so
// it is no substitute for a ballot.
__device__ inline Mask active() {
    return backend::active();
}

__device__ inline bool all(bool vote, Mask mask = members()) {
    return backend::all(vote, mask);
}

__device__ inline bool any(bool vote, Mask mask = members()) {
    return backend::any(vote, mask);
}

// The lanes of the mask that voted true.
__device__ inline Mask ballot(bool vote, Mask mask = members()) {
    return backend::ballot(vote, mask);
}

namespace detail {

// The first lane of this lane's group.
__device__ inline int group_start(int width) {
    return lane() & ~(width - 1);
}

// Reads lane `partner` if it is in reach and in the mask. The hardware moves 32 bits at a time, so
// any other type travels as words.
template <typename T>
__device__ T exchange(T value, backend::Shuffle shuffle, int partner, bool in_reach, Mask mask) {
    static_assert(std::is_trivially_copyable<T>::value, "a shuffle copies bytes");
    constexpr int word_count = (sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned);
    unsigned words[word_count] = {};
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int i = 0; i < word_count; i++)
        words[i] = backend::read(words[i], in_reach ? partner : lane(), shuffle, mask);
    T moved = value;
    memcpy(static_cast<void *>(&moved), words, sizeof(T));
    return contains(mask, partner & (size - 1)) ? moved : value;
}

} // namespace detail

// Shuffles. `width`, a power of two up to `size`, splits the warp into groups that each number
// their lanes from 0. A lane whose source lies outside its group or the mask keeps its own value
// (the bare intrinsics leave the second case undefined).

// The value of lane `source` (modulo width) of this lane's group.
template <typename T>
__device__ T shuffle(T value, int source, int width = size, Mask mask = members()) {
    const int partner = detail::group_start(width) | (source & (width - 1));
    return detail::exchange(value, {backend::Shuffle::from, source, width}, partner, true, mask);
}

// The value of the lane `delta` above this one, for 0 <= delta < size.
template <typename T>
__device__ T shuffle_down(T value, int delta, int width = size, Mask mask = members()) {
    const int partner = lane() + (delta & (size - 1));
    return detail::exchange(value, {backend::Shuffle::down, delta, width}, partner,
                            partner < detail::group_start(width) + width, mask);
}

// The value of the lane `delta` below this one, for 0 <= delta < size.
template <typename T>
__device__ T shuffle_up(T value, int delta, int width = size, Mask mask = members()) {
    const int partner = lane() - (delta & (size - 1));
    return detail::exchange(value, {backend::Shuffle::up, delta, width}, partner,
                            partner >= detail::group_start(width), mask);
}

// The value of lane `lane() ^ bits`, for 0 <= bits < size. With bits >= width, as on the hardware,
// a lane can read from an earlier group but not from a later one.
template <typename T>
__device__ T shuffle_xor(T value, int bits, int width = size, Mask mask = members()) {
    const int partner = lane() ^ (bits & (size - 1));
    return detail::exchange(value, {backend::Shuffle::across, bits, width}, partner,
                            partner < detail::group_start(width) + width, mask);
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
