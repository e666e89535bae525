/* Whether a lesson passed: by how it ended, what it printed and what its trace shows. */
#ifndef GPUREC_ASSESS_ASSESS_H
#define GPUREC_ASSESS_ASSESS_H

#include "model/result.h"

/* Sets the sample's status and reason. */
void assess_sample(Sample *sample, const Rules *rules);

/* Sets the result's status and reason, after assessing the samples that are not assessed yet. */
void assess_result(Result *result);

#endif
