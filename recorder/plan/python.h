/* What the Python planner adds to a recipe. Both calls do nothing for any other lesson. */
#ifndef GPUREC_PLAN_PYTHON_H
#define GPUREC_PLAN_PYTHON_H

#include "plan/plan.h"

/* What stands for this input in the recipe, or NULL for its own bytes. The caller frees it. */
GBytes *plan_python_content(const Plan *plan, Node *input);

/* Marks it as Python, and lists the packages that it imports. */
void plan_describe_python(const Plan *plan, Recipe *recipe);

#endif
