/* A Build line that still names a source by the name it had before. */
#ifndef GPUREC_PLAN_RENAMED_H
#define GPUREC_PLAN_RENAMED_H

#include "plan/plan.h"

/* Where the build names one source that is neither there nor made, and not the lesson's own, puts
 * that in its place. */
void plan_replace_absent_source(Plan *plan);

#endif
