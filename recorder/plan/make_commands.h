/* Turns the steps that make would run into a lesson's build: commands that run in the lesson's
 * folder, with whichever toolkit is at hand. */
#ifndef GPUREC_PLAN_MAKE_COMMANDS_H
#define GPUREC_PLAN_MAKE_COMMANDS_H

#include "plan/make_answer.h"
#include "plan/plan.h"

/* Whether it is nvcc, or another compiler that is given the toolkit's headers or libraries. */
bool make_step_uses_cuda(const MakeStep *step);

/* `steps` (MakeStep) are those that one program needs, and `link` is one of them. Fills in the
 * plan's `build`, `output`, `made` and `named`, and adds the sources to its program. */
void make_commands_add(Plan *plan, const GPtrArray *steps, const MakeStep *link);

#endif
