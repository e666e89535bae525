/* How a slot's versions differ among one result's own runs, and what that leaves to compare.
 * Everything is borrowed. */
#ifndef GPUREC_DRIFT_VALUES_WOBBLE_H
#define GPUREC_DRIFT_VALUES_WOBBLE_H

#include "drift/values/slots.h"

typedef struct {
    bool varies, measured;
    bool comes_and_goes, reshaped, nonfinite, permuted, is_text;
    bool tolerated;   /* every difference was measured, and is within the tolerance */
    bool had_odd_run; /* which the caller has left out */
    double scaled, local;
    gint64 beyond_rounding, fields;
    ValueType type;
    const Difference *widest; /* or NULL */
} Wobble;

/* Of the slot's `before`. `differences` is a differences_index of that result. */
Wobble wobble_learn(const Slot *slot, GHashTable *differences);

/* Whether it leaves something that a wrong result would fail. */
bool wobble_is_bounded(const Wobble *wobble);
/* Whether it was measured, and is too wide for a bound. */
bool wobble_is_wide(const Wobble *wobble);
bool wobble_allows(const Wobble *wobble, const Difference *difference);

/* Whether a copy or uncopied memory of the result does not keep to a bound. Its wobble must have
 * been measured. */
bool results_vary_widely(const Result *result);
/* Whether one was measured to vary widely with its seeds pinned, and the host's data is not known
 * to be the cause. */
bool results_race(const Result *result);

#endif
