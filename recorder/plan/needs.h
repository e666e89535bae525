/* What a program needs in order to run. Without it, many print a line and exit 0. */
#ifndef GPUREC_PLAN_NEEDS_H
#define GPUREC_PLAN_NEEDS_H

#include "plan/plan.h"

/* Notes in the lesson's settings the arguments, second GPU, display or newer card that its main
 * calls for. Call it after a planner has found the sources. */
void plan_note_needs(Plan *plan);

#endif
