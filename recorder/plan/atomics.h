/* Whether a lesson's own code adds with atomics, so that its sums depend on the threads' order. */
#ifndef GPUREC_PLAN_ATOMICS_H
#define GPUREC_PLAN_ATOMICS_H

#include "plan/plan.h"

/* Call it once the plan has its inputs. Comments don't count, and libraries are not looked into. */
bool plan_adds_atomically(const Plan *plan);

#endif
