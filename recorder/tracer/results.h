/* `result` events. Copies finish in any order; their events are written in the order of issue, each
 * as soon as those before it are. Thread-safe. */
#ifndef GPUREC_TRACER_RESULTS_H
#define GPUREC_TRACER_RESULTS_H

#include "capture/buffers.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Result Result;

/* Whether two regions may share a byte. Regions with unlike pitches are judged by their spans. */
bool regions_overlap(const Region *a, const Region *b);

/* Takes the next place in the order for a copy that this thread has issued. `after` is NULL or
 * lasts until exit. Pass what this returns to results_settle exactly once. */
Result *results_issue(const Region *region, const char *after, CopySource source);

/* Digests the region if the copy `arrived`, else marks the trace incomplete. Frees `result`. */
void results_settle(Result *result, bool arrived);

bool results_pending(void);

/* Stops waiting for unsettled copies: their memory is never read, the trace is marked incomplete,
 * and the results queued behind them are written. */
void results_abandon(void);

#endif
