/* The digests of a `result` event: XXH3, and that of format 1. Each has 64 bits.
 *
 * The tracer and the host back end share them, so equal bytes give equal digests on any device. A
 * digest detects change, and is no defence against forgery. Stored baselines hold both values, so
 * neither may ever change. */
#ifndef GPUREC_TRACER_DIGEST_H
#define GPUREC_TRACER_DIGEST_H

/* From the system's package when gpurec is built, and embedded beside this file. */
#define XXH_INLINE_ALL
#include "xxhash.h"

#include "legacy_digest.h"

#endif
