/* Whether a program waits for something to be typed, as its sources show. */
#ifndef GPUREC_PLAN_PROMPTS_H
#define GPUREC_PLAN_PROMPTS_H

#include "plan/plan.h"

/* A pause, such as a last getchar(), is no use of input. Ask once the program has its sources. */
InputUse plan_input_use(const Plan *plan);

#endif
