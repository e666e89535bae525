/* Which files a lesson takes along. Building, running or editing it by hand adds none. */
#ifndef GPUREC_PLAN_INPUTS_H
#define GPUREC_PLAN_INPUTS_H

#include "plan/plan.h"

/* Fills in `inputs`, once `build` and `run` are final. */
void plan_choose_inputs(Plan *plan);

#endif
