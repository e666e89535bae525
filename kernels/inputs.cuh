// A lesson's inputs: seeded data that is the same on every machine, and an optional size.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Word `index` of the sequence named by `seed`. The standard library's distributions differ
// between implementations, so this hashes the index instead (with MurmurHash3's finalizer).
inline uint32_t seeded_word(uint32_t seed, size_t index) {
    uint32_t x = static_cast<uint32_t>(index) + seed * 0x9e3779b9u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

// Whole numbers from 0 to 2^bits - 1, for 1 to 32 bits. As floats, small ones add and multiply
// exactly in any order, so results can be compared with == and no tolerance hides a bug.
template <typename T> std::vector<T> seeded_integers(size_t count, uint32_t seed, int bits) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = static_cast<T>(seeded_word(seed, i) >> (32 - bits));
    return values;
}

// Floats in [0, 1).
inline std::vector<float> seeded_fractions(size_t count, uint32_t seed) {
    std::vector<float> values = seeded_integers<float>(count, seed, 24);
    for (float &value : values)
        value /= 1 << 24;
    return values;
}

// The program's one optional argument. Anything but a number from 1 to `most` ends the program.
inline int size_argument(int argc, char **argv, int usual, int most) {
    if (argc < 2)
        return usual;
    char *end = nullptr;
    const long long size = std::strtoll(argv[1], &end, 10);
    if (argc > 2 || *end != '\0' || size < 1 || size > most) {
        std::fprintf(stderr, "usage: %s [SIZE]\nSIZE is a whole number from 1 to %d (default %d)\n",
                     argv[0], most, usual);
        std::exit(2);
    }
    return static_cast<int>(size);
}
