// Atomics. One thread runs at a time, so a plain update is atomic.
#pragma once

#include "kernel.h"

namespace gpurec_host {

// Keeps the operand out of template deduction, so that it converts to the target's type.
template <class T> using Operand = typename std::remove_cv<T>::type;

template <class T> T replace(T *target, T value) {
    T old = *target;
    *target = value;
    if (old == value) // what a thread does while it waits for a lock or a flag
        spin();
    return old;
}

} // namespace gpurec_host

#define GPUREC_ATOMIC_IN_SCOPE(name, updated, ...)                                                 \
    template <class T> T name(T *target, __VA_ARGS__) {                                            \
        T old = *target;                                                                           \
        (void)old;                                                                                 \
        return gpurec_host::replace<T>(target, (updated));                                         \
    }
#define GPUREC_ATOMIC(name, ...)                                                                   \
    GPUREC_ATOMIC_IN_SCOPE(name, __VA_ARGS__, gpurec_host::Operand<T> value)                       \
    GPUREC_ATOMIC_IN_SCOPE(name##_block, __VA_ARGS__, gpurec_host::Operand<T> value)               \
    GPUREC_ATOMIC_IN_SCOPE(name##_system, __VA_ARGS__, gpurec_host::Operand<T> value)
GPUREC_ATOMIC(atomicAdd, old + value)
GPUREC_ATOMIC(atomicSub, old - value)
GPUREC_ATOMIC(atomicExch, value)
GPUREC_ATOMIC(atomicMin, value < old ? value : old)
GPUREC_ATOMIC(atomicMax, value > old ? value : old)
GPUREC_ATOMIC(atomicAnd, (old & value))
GPUREC_ATOMIC(atomicOr, old | value)
GPUREC_ATOMIC(atomicXor, old ^ value)
GPUREC_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
GPUREC_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
GPUREC_ATOMIC(atomicCAS, old == expected ? value : old, gpurec_host::Operand<T> expected)
#undef GPUREC_ATOMIC
#undef GPUREC_ATOMIC_IN_SCOPE
