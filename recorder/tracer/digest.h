/* The digests of a `result` event, each of 64 bits and printed as 16 hex digits.
 *
 * The tracer and the host back end both use this file, so equal bytes give equal digests on any
 * device. A digest detects change, and is no defence against forgery.
 *
 *     Digests digests;
 *     digests_begin(&digests);
 *     digests_add_row(&digests, row, size);    once for each row, without its padding
 *     digests_xxh3(&digests) and digests.legacy
 *
 * Stored baselines hold both values, so neither may ever change. */
#ifndef GPUREC_TRACER_DIGEST_H
#define GPUREC_TRACER_DIGEST_H

/* From the system's package when gpurec is built, and embedded beside this file. */
#define XXH_INLINE_ALL
#include "xxhash.h"

#include "legacy_digest.h"

typedef struct {
    XXH3_state_t xxh3;
    uint64_t legacy;
} Digests;

static inline void digests_begin(Digests *digests) {
    memset(digests, 0, sizeof *digests);
    XXH3_64bits_reset(&digests->xxh3);
}

static inline void digests_add_row(Digests *digests, const void *row, size_t size) {
    XXH3_64bits_update(&digests->xxh3, row, size);
    digests->legacy = legacy_digest(digests->legacy, row, size);
}

static inline uint64_t digests_xxh3(const Digests *digests) {
    return XXH3_64bits_digest(&digests->xxh3);
}

#endif
