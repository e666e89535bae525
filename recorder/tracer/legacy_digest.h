/* The digest that baselines of format 1 hold. Some changes of several values cancel out in it, so
 * it decides only where a baseline has no other. It must never change. */
#ifndef GPUREC_TRACER_LEGACY_DIGEST_H
#define GPUREC_TRACER_LEGACY_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A bijection of `word` for any `state`, so that no single changed word goes unseen. */
static inline uint64_t digest_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ (state >> 29);
}

/* Start with `seed` 0. For data in several rows, pass each row's digest as the next one's seed. */
static inline uint64_t legacy_digest(uint64_t seed, const void *data, size_t size) {
    enum { LANES = 4 }; /* independent chains keep the multiplier busy */
    const unsigned char *bytes = (const unsigned char *)data;
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    uint64_t words[LANES];
    size_t at = 0;
    for (; size - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        for (int i = 0; i < LANES; i++)
            lanes[i] = digest_mix(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    if (at < size)
        memcpy(words, bytes + at, size - at);
    uint64_t digest = digest_mix(seed, size);
    for (int i = 0; i < LANES; i++)
        digest = digest_mix(digest, digest_mix(lanes[i], words[i]));
    return digest_mix(digest, 0);
}

#endif
