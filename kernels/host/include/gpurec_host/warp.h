// Warp operations. Each is one exchange of values between lanes, and arithmetic on what came back.
#pragma once

#include "kernel.h"

namespace gpurec_host {

using Mask = std::conditional<warpSize == 64, unsigned long long, unsigned>::type;

struct Exchange {
    int lane;               // the caller's
    uint64_t members;       // the lanes that took part
    const uint64_t *values; // by lane; valid until the caller's next barrier or exchange
};

// Waits until every live lane of `mask` has called with the same name and mask.
Exchange exchange(const char *name, uint64_t mask, uint64_t value, Site site);
uint64_t active_lanes(Site site);

template <class T> uint64_t to_bits(T value) {
    static_assert(sizeof value <= sizeof(uint64_t), "a warp operation moves at most 64 bits");
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}
template <class T> T from_bits(uint64_t bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

inline uint64_t lanes_holding(const Exchange &all, uint64_t value) {
    uint64_t lanes = 0;
    for (int lane = 0; lane < warpSize; lane++)
        lanes |= uint64_t(all.values[lane] == value) << lane;
    return lanes & all.members;
}

// CUDA leaves an absent lane's value undefined. All ones (-1, NaN) makes a use of it show.
template <class T> T value_of(const Exchange &all, int lane) {
    return from_bits<T>(all.members >> lane & 1 ? all.values[lane] : ~uint64_t(0));
}

} // namespace gpurec_host

inline gpurec_host::Mask __activemask(GPUREC_SITE) {
    return gpurec_host::active_lanes({file, line});
}
inline void __syncwarp(gpurec_host::Mask mask = ~gpurec_host::Mask(0), GPUREC_SITE) {
    gpurec_host::exchange(__func__, mask, 0, {file, line});
}
inline gpurec_host::Mask __ballot_sync(gpurec_host::Mask mask, int vote, GPUREC_SITE) {
    return lanes_holding(gpurec_host::exchange(__func__, mask, vote != 0, {file, line}), 1);
}
inline int __any_sync(gpurec_host::Mask mask, int vote, GPUREC_SITE) {
    return lanes_holding(gpurec_host::exchange(__func__, mask, vote != 0, {file, line}), 1) != 0;
}
inline int __all_sync(gpurec_host::Mask mask, int vote, GPUREC_SITE) {
    return lanes_holding(gpurec_host::exchange(__func__, mask, vote != 0, {file, line}), 0) == 0;
}
template <class T>
gpurec_host::Mask __match_any_sync(gpurec_host::Mask mask, T value, GPUREC_SITE) {
    uint64_t bits = gpurec_host::to_bits(value);
    return lanes_holding(gpurec_host::exchange(__func__, mask, bits, {file, line}), bits);
}
template <class T>
gpurec_host::Mask __match_all_sync(gpurec_host::Mask mask, T value, int *same, GPUREC_SITE) {
    uint64_t bits = gpurec_host::to_bits(value);
    gpurec_host::Exchange all = gpurec_host::exchange(__func__, mask, bits, {file, line});
    *same = lanes_holding(all, bits) == all.members;
    return *same ? mask : 0;
}

// `source` is the lane to read, given `lane`, `step` and the `first` lane of the caller's group.
// As on the hardware, only the low bits of the operand count.
#define GPUREC_SHUFFLE(name, source)                                                               \
    template <class T>                                                                             \
    auto name(gpurec_host::Mask mask, T value, int operand, int width = warpSize, GPUREC_SITE)     \
        ->decltype(+value) {                                                                       \
        gpurec_host::Exchange all =                                                                \
            gpurec_host::exchange(#name, mask, gpurec_host::to_bits(+value), {file, line});        \
        int lane = all.lane, step = operand & (warpSize - 1), first = lane & -width;               \
        return gpurec_host::value_of<decltype(+value)>(all, (source) & (warpSize - 1));            \
    }
GPUREC_SHUFFLE(__shfl_sync, first + (step & (width - 1)))
GPUREC_SHUFFLE(__shfl_up_sync, lane - step >= first ? lane - step : lane)
GPUREC_SHUFFLE(__shfl_down_sync, lane + step < first + width ? lane + step : lane)
GPUREC_SHUFFLE(__shfl_xor_sync, (lane ^ step) < first + width ? lane ^ step : lane)
#undef GPUREC_SHUFFLE

#define GPUREC_REDUCE(name, combined)                                                              \
    template <class T> T name(gpurec_host::Mask mask, T a, GPUREC_SITE) {                          \
        gpurec_host::Exchange all =                                                                \
            gpurec_host::exchange(#name, mask, gpurec_host::to_bits(a), {file, line});             \
        for (int lane = 0; lane < warpSize; lane++) {                                              \
            T b = gpurec_host::value_of<T>(all, lane);                                             \
            if (lane != all.lane && all.members >> lane & 1)                                       \
                a = (combined);                                                                    \
        }                                                                                          \
        return a;                                                                                  \
    }
GPUREC_REDUCE(__reduce_add_sync, a + b)
GPUREC_REDUCE(__reduce_min_sync, b < a ? b : a)
GPUREC_REDUCE(__reduce_max_sync, b > a ? b : a)
GPUREC_REDUCE(__reduce_and_sync, (a & b))
GPUREC_REDUCE(__reduce_or_sync, a | b)
GPUREC_REDUCE(__reduce_xor_sync, a ^ b)
#undef GPUREC_REDUCE
