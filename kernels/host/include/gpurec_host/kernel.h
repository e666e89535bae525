// Launches, thread indices, shared memory and barriers. The rewriter turns
//
//   __global__ void k(int *p) { BODY }     k<<<grid, block>>>(p);
//
// into
//
//   void k(int *p) { struct gpurec_kernel {}; gpurec_host::run<gpurec_kernel>(__func__,
//                    {gpurec_host::pointer(p)}, [=]() mutable { BODY }); }
//   (gpurec_host::configure(grid, block), k(p));
//
// so overloads, templates and argument conversions remain the compiler's business.
#pragma once

#include <initializer_list>
#include <type_traits>
#include <typeinfo>

#include "api.h"
#include "vectors.h"

// Last parameters, through which a function learns its caller's line.
#define GPUREC_SITE const char *file = __builtin_FILE(), int line = __builtin_LINE()

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
constexpr int warpSize = GPUREC_WARP_SIZE;

namespace gpurec_host {

struct Site {
    const char *file;
    int line;
};

// For each parameter, the data that it points to, or null.
using Pointers = std::initializer_list<const volatile void *>;
inline const volatile void *pointer(const volatile void *data) {
    return data;
}
template <class Other, class = typename std::enable_if<
                           !std::is_convertible<Other, const volatile void *>::value>::type>
const volatile void *pointer(const Other &) {
    return nullptr;
}

struct Kernel {
    const char *name;
    const char *tag; // the mangled name of a type local to the kernel
    int warp_size;
    Pointers pointers;
    const void *closure;
    size_t closure_bytes;
    void (*run_thread)(const void *closure);
};

void configure(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t = {}, GPUREC_SITE);
void launch(const Kernel &kernel);

template <class Tag, class Body> void run(const char *name, Pointers pointers, const Body &body) {
    launch(
        {name, typeid(Tag).name(), warpSize, pointers, &body, sizeof body, [](const void *closure) {
             Body own_arguments = *static_cast<const Body *>(closure);
             own_arguments();
         }});
}

// `extern __shared__ T name[]` becomes `static T (&name)[] = DynamicShared()`.
void *dynamic_shared_memory();
struct DynamicShared {
    template <class Array> operator Array &() const {
        return *static_cast<Array *>(dynamic_shared_memory());
    }
};

struct Votes {
    int yes, threads;
};
Votes barrier(const char *name, bool vote, Site site);

// Says that the thread may be waiting for another. One that keeps saying so is put aside a while.
void spin();
[[noreturn]] void trap(Site site);

} // namespace gpurec_host

inline void __syncthreads(GPUREC_SITE) {
    gpurec_host::barrier("__syncthreads", false, {file, line});
}
inline int __syncthreads_count(int vote, GPUREC_SITE) {
    return gpurec_host::barrier("__syncthreads_count", vote, {file, line}).yes;
}
inline int __syncthreads_or(int vote, GPUREC_SITE) {
    return gpurec_host::barrier("__syncthreads_or", vote, {file, line}).yes > 0;
}
inline int __syncthreads_and(int vote, GPUREC_SITE) {
    gpurec_host::Votes votes = gpurec_host::barrier("__syncthreads_and", vote, {file, line});
    return votes.yes == votes.threads;
}

inline void __threadfence() {
    gpurec_host::spin();
}
#define __threadfence_block __threadfence
#define __threadfence_system __threadfence
inline void __nanosleep(unsigned) {
    gpurec_host::spin();
}
[[noreturn]] inline void __trap(GPUREC_SITE) {
    gpurec_host::trap({file, line});
}

// A failed assert in a kernel ends the kernel, not the program.
#define __assert_fail gpurec_host_assert_fail
#include <assert.h>
