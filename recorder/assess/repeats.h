/* What a lesson's repeats, taken together, say of it. Their statuses must be set. */
#ifndef GPUREC_ASSESS_REPEATS_H
#define GPUREC_ASSESS_REPEATS_H

#include "model/result.h"

/* The first sample that failed, else the first that did not pass, else NULL. A run that only hung
 * under the tracer does not count. Borrowed. */
const Sample *worst_repeat(const Result *result);

/* That sample's reason, with the runs that did not pass: "every traced run: exit code 1". The
 * caller frees it. */
char *repeats_reason(const Result *result, const Sample *worst);

#endif
