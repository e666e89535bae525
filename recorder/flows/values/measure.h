/* Measuring results whose digests differ, so that the rules can say how large the change is.
 *
 * Both functions add Differences to a result, for whatever values are at hand, and pass over those
 * that it has already. Call them before the result is judged. `store` may be NULL. */
#ifndef GPUREC_FLOWS_VALUES_MEASURE_H
#define GPUREC_FLOWS_VALUES_MEASURE_H

#include "store/store.h"

/* Between the result's own runs: what wobbles, and how far. */
void measure_wobble(Store *store, Result *result);

/* From the baseline to the result. `old_build` holds Samples of the baseline's build, whose values
 * stand in for those of the baseline that are gone. Returns whether none were lacking. */
bool measure_changes(Store *store, Result *result, const Result *baseline,
                     const GPtrArray *old_build);

#endif
