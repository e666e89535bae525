/* Choosing the values that go into the record with a result, so that a change from it can be
 * measured on any machine. docs/values.md states the budget.
 *
 * Call one of these once, when the result has all its samples. They fill in `kept`. */
#ifndef GPUREC_FLOWS_VALUES_KEEP_H
#define GPUREC_FLOWS_VALUES_KEEP_H

#include "model/result.h"

/* From the value cache: the smallest whole, and a summary of the others. */
void keep_values(Result *result);

/* Only those that the baseline has kept already, so that the record does not grow. */
void keep_known_values(Result *result, const Result *baseline);

#endif
