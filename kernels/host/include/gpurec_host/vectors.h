// Vector types, with the sizes and alignments that they have on a GPU.
#pragma once

// clang-format off
#define GPUREC_VECTORS(name, T)                                                                    \
    struct name##1 { T x; };                                                                       \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                             \
    struct name##3 { T x, y, z; };                                                                 \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
    inline name##1 make_##name##1(T x) { return {x}; }                                             \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                     \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                             \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
GPUREC_VECTORS(char, signed char)
GPUREC_VECTORS(uchar, unsigned char)
GPUREC_VECTORS(short, short)
GPUREC_VECTORS(ushort, unsigned short)
GPUREC_VECTORS(int, int)
GPUREC_VECTORS(uint, unsigned)
GPUREC_VECTORS(long, long)
GPUREC_VECTORS(ulong, unsigned long)
GPUREC_VECTORS(longlong, long long)
GPUREC_VECTORS(ulonglong, unsigned long long)
GPUREC_VECTORS(float, float)
GPUREC_VECTORS(double, double)
#undef GPUREC_VECTORS

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const {
        return uint3{x, y, z};
    }
};
