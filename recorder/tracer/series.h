/* `kernel` events. A series is one kernel in one shape: its first launches are written singly and
 * the rest in batches, with a count and a median. Totals are exact and memory is bounded.
 * Not thread-safe: the caller holds a lock. */
#ifndef GPUREC_TRACER_SERIES_H
#define GPUREC_TRACER_SERIES_H

#include "output.h"

#include <stdint.h>

enum {
    SERIES_SINGLES = 1000, /* launches of a series that are written singly */
    SERIES_BATCH = 1000,   /* launches in a full batch */
    SERIES_MAX = 8192,     /* launches of any further series are all written singly */
};

typedef struct {
    const char *name;
    int32_t grid[3];
    int32_t block[3];
    int64_t registers;
} KernelShape;

/* Counts one launch, and adds to `lines` whatever event is due. `ns` is 0 where it is unknown. */
void series_add(Lines *lines, KernelShape shape, uint64_t ns);

/* Adds the batches that are not yet full. */
void series_flush(Lines *lines);

#endif
