/* Measuring how two versions of some values differ, exactly and in bounded memory, and saying
 * whether that is rounding. docs/values.md has the rule. */
#ifndef GPUREC_DRIFT_VALUES_COMPARE_H
#define GPUREC_DRIFT_VALUES_COMPARE_H

#include "drift/values/elements.h"
#include "model/recipe.h"

/* A new Difference with no digests; NULL where a source can't be read. For TYPE_BYTES a type is
 * inferred where the old values allow it. */
Difference *values_compare(const ValueSource *before, const ValueSource *after, ValueType type,
                           const Rules *rules);

/* The largest error, over the largest magnitude, that is still rounding. */
double rounding_limit(ValueType type);
Size difference_size(const Difference *difference);
/* Whether nothing differs that the tolerance doesn't cover. */
bool difference_is_tolerated(const Difference *difference);

#endif
