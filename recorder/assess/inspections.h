/* What a sanitizer pass means for a result whose runs all passed.
 *
 * Under --sanitize any report fails it. In the routine pass only memcheck's does, and the other
 * tools raise doubts. A tool that lesson.json expects to report does neither. */
#ifndef GPUREC_ASSESS_INSPECTIONS_H
#define GPUREC_ASSESS_INSPECTIONS_H

#include "model/result.h"

/* May set its status and reason. */
void assess_inspections(Result *result);
/* Adds to the doubts of a result that has passed even so. */
void doubt_inspections(Result *result);
/* Whether the tool that raised an earlier `doubt` ran to its end for this result. */
bool inspections_revisit(const Result *result, const Doubt *doubt);

#endif
