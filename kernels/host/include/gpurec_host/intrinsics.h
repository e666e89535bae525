// Math, bit and conversion functions that CUDA adds to the C library.
#pragma once

#include "warp.h"

// Templates give way to functions of the same name in the program or in a newer C library.
#define GPUREC_FUNCTION(Result, signature, value)                                                  \
    template <class = void> Result signature {                                                     \
        return (value);                                                                            \
    }

// As in fmin and fmax, a NaN loses. Mixed types convert as they do in a sum.
#define GPUREC_EXTREME(name, beats)                                                                \
    template <class A, class B> constexpr auto name(A a, B b)->decltype(+a * +b) {                 \
        return a != a || decltype(a + b)(b) beats decltype(a + b)(a) ? b : a;                      \
    }
GPUREC_EXTREME(min, <)
GPUREC_EXTREME(max, >)
#undef GPUREC_EXTREME

// The fast forms are computed in full precision. Macros, as the C library declares these names.
#define __expf expf
#define __exp2f exp2f
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf

// clang-format off
GPUREC_FUNCTION(float, rsqrtf(float x), float(1 / sqrt(double(x))))
GPUREC_FUNCTION(double, rsqrt(double x), 1 / sqrt(x))
GPUREC_FUNCTION(float, sinpif(float x), float(sin(M_PI * remainder(x, 2.0))))
GPUREC_FUNCTION(float, cospif(float x), float(cos(M_PI * remainder(x, 2.0))))
GPUREC_FUNCTION(float, normcdff(float x), float(erfc(-x * M_SQRT1_2) / 2))
GPUREC_FUNCTION(double, normcdf(double x), erfc(-x * M_SQRT1_2) / 2)
GPUREC_FUNCTION(float, __saturatef(float x), fminf(fmaxf(x, 0), 1))
GPUREC_FUNCTION(float, fdividef(float x, float y), x / y)
GPUREC_FUNCTION(float, __fdividef(float x, float y), x / y)

GPUREC_FUNCTION(float, __fadd_rn(float x, float y), x + y)
GPUREC_FUNCTION(float, __fsub_rn(float x, float y), x - y)
GPUREC_FUNCTION(float, __fmul_rn(float x, float y), x * y)
GPUREC_FUNCTION(float, __fdiv_rn(float x, float y), x / y)
GPUREC_FUNCTION(float, __fmaf_rn(float x, float y, float z), fmaf(x, y, z))
GPUREC_FUNCTION(float, __frcp_rn(float x), 1 / x)
GPUREC_FUNCTION(float, __fsqrt_rn(float x), sqrtf(x))
GPUREC_FUNCTION(double, __dadd_rn(double x, double y), x + y)
GPUREC_FUNCTION(double, __dsub_rn(double x, double y), x - y)
GPUREC_FUNCTION(double, __dmul_rn(double x, double y), x * y)
GPUREC_FUNCTION(double, __ddiv_rn(double x, double y), x / y)
GPUREC_FUNCTION(double, __fma_rn(double x, double y, double z), fma(x, y, z))

GPUREC_FUNCTION(int, __float_as_int(float x), gpurec_host::to_bits(x))
GPUREC_FUNCTION(unsigned, __float_as_uint(float x), gpurec_host::to_bits(x))
GPUREC_FUNCTION(long long, __double_as_longlong(double x), gpurec_host::to_bits(x))
GPUREC_FUNCTION(float, __int_as_float(int x), gpurec_host::from_bits<float>(x))
GPUREC_FUNCTION(float, __uint_as_float(unsigned x), gpurec_host::from_bits<float>(x))
GPUREC_FUNCTION(double, __longlong_as_double(long long x), gpurec_host::from_bits<double>(x))
GPUREC_FUNCTION(float, __int2float_rn(int x), float(x))
GPUREC_FUNCTION(float, __uint2float_rn(unsigned x), float(x))
GPUREC_FUNCTION(int, __float2int_rz(float x), x != x ? 0 : int(fmin(fmax(x, INT_MIN), INT_MAX)))
GPUREC_FUNCTION(int, __float2int_rn(float x), __float2int_rz(rintf(x)))
GPUREC_FUNCTION(int, __float2int_rd(float x), __float2int_rz(floorf(x)))
GPUREC_FUNCTION(int, __float2int_ru(float x), __float2int_rz(ceilf(x)))

GPUREC_FUNCTION(int, __popc(unsigned x), __builtin_popcount(x))
GPUREC_FUNCTION(int, __popcll(unsigned long long x), __builtin_popcountll(x))
GPUREC_FUNCTION(int, __ffs(int x), __builtin_ffs(x))
GPUREC_FUNCTION(int, __ffsll(long long x), __builtin_ffsll(x))
GPUREC_FUNCTION(int, __clz(int x), x ? __builtin_clz(x) : 32)
GPUREC_FUNCTION(int, __clzll(long long x), x ? __builtin_clzll(x) : 64)
GPUREC_FUNCTION(int, __mul24(int x, int y), (x << 8 >> 8) * (y << 8 >> 8))
GPUREC_FUNCTION(unsigned, __umul24(unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
GPUREC_FUNCTION(int, __mulhi(int x, int y), int64_t(x) * y >> 32)
GPUREC_FUNCTION(unsigned, __umulhi(unsigned x, unsigned y), uint64_t(x) * y >> 32)
GPUREC_FUNCTION(unsigned long long, __umul64hi(uint64_t x, uint64_t y), __uint128_t(x) * y >> 64)
// clang-format on
#undef GPUREC_FUNCTION

inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}
inline unsigned __brev(unsigned x) {
    return __brevll(x) >> 32;
}

template <class T> T __ldg(const T *address) {
    return *address;
}
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
