// The SYCL back end of warp.cuh, for Intel's DPC++. A warp is a sub-group and a block a work-group.
// Launch over an nd_range, and mark the kernel [[sycl::reqd_sub_group_size(warp::size)]].
//
// SYCL's own group functions need every lane of the sub-group. Inside a branch, this uses DPC++'s
// tangle group instead: the lanes that took the same path.
#pragma once

#include <cassert>
#include <sycl/sycl.hpp>

// SYCL marks no functions. These let one function be written for every back end.
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif

#include "types.cuh"

namespace warp {
namespace backend {

inline sycl::sub_group sub_group() {
    const sycl::sub_group group = sycl::ext::oneapi::this_work_item::get_sub_group();
    assert(group.get_max_local_range()[0] == size &&
           "mark the kernel [[sycl::reqd_sub_group_size(warp::size)]], and build with -O2");
    return group;
}

} // namespace backend

// SYCL's last dimension runs fastest, so CUDA's block (x, y, z) is the range {z, y, x}. DPC++ pads
// a range of fewer dimensions at the front.
inline unsigned thread_in_block() {
    return sycl::ext::oneapi::this_work_item::get_nd_item<3>().get_local_linear_id();
}

// The device decides how a work-group is cut into sub-groups, so ask it. A CPU starts a new one
// with each row.
inline int lane() {
    return backend::sub_group().get_local_linear_id();
}

inline int index() {
    return backend::sub_group().get_group_linear_id();
}

inline Mask members() {
    return first_lanes(backend::sub_group().get_local_linear_range());
}

namespace backend {

inline int count(Mask mask) {
    return sycl::popcount(mask);
}

inline int lowest(Mask mask) {
    return mask == 0 ? -1 : static_cast<int>(sycl::ctz(mask));
}

// DPC++ builds its tangle groups from this ballot, so it sees just the lanes that are here.
inline Mask lanes_voting(bool vote) {
    unsigned long long lanes = 0;
    sycl::ext::oneapi::group_ballot(sub_group(), vote).extract_bits(lanes);
    return static_cast<Mask>(lanes);
}

inline Mask active() {
    return lanes_voting(true) & members();
}

// Nothing here can wait for a lane that is in another branch.
inline void require_present([[maybe_unused]] Mask mask) {
    assert((mask & members() & ~active()) == 0 && "every lane of the mask must be at this call");
}

inline Mask ballot(bool vote, Mask mask) {
    require_present(mask);
    return lanes_voting(vote) & mask & members();
}

inline bool all(bool vote, Mask mask) {
    return ballot(!vote, mask) == 0;
}

inline bool any(bool vote, Mask mask) {
    return ballot(vote, mask) != 0;
}

inline unsigned read(unsigned word, int source, Shuffle, Mask mask) {
    require_present(mask);
    const Mask here = active();
    const int present_source = contains(here, source) ? source : lane();
    if (here == members())
        return sycl::select_from_group(sub_group(), word, present_source);
    // A tangle group numbers its lanes from 0, without gaps.
    return sycl::select_from_group(sycl::ext::oneapi::experimental::get_tangle_group(sub_group()),
                                   word, count(here & first_lanes(present_source)));
}

} // namespace backend
} // namespace warp
