/* A summary of values that are too many to keep: a digest, a mean, a largest magnitude and a count
 * of nan and inf for each of 64 parts. It is about 2 KB, and is stored, so its form never changes.
 *
 * It shows in which parts values changed, and a least size of the error. It can prove a change
 * large, and never that it is rounding. Both functions return NULL where they can't read. */
#ifndef GPUREC_DRIFT_VALUES_SUMMARY_H
#define GPUREC_DRIFT_VALUES_SUMMARY_H

#include "drift/values/elements.h"

GBytes *summary_make(const ValueSource *source, ValueType type);
/* A new Difference with no digests. */
Difference *summary_compare(GBytes *summary, const ValueSource *after);

/* How many values are nan or inf, in what summary_make has just made. A guessed type counts none.
 */
gint64 summary_count_nonfinite(GBytes *summary);

#endif
