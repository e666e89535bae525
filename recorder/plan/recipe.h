/* The last step of planning: reads the chosen inputs into a Recipe, and gives it its identity. */
#ifndef GPUREC_PLAN_RECIPE_H
#define GPUREC_PLAN_RECIPE_H

#include "plan/plan.h"

/* The caller frees it. NULL, with the lesson's problem set, where the inputs can't be had. */
Recipe *plan_recipe(Plan *plan);

#endif
