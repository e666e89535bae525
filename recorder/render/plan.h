/* What `plan` says of its PlanEntries and Leftovers. */
#ifndef GPUREC_RENDER_PLAN_H
#define GPUREC_RENDER_PLAN_H

#include "model/plan.h"

#include <jansson.h>

/* A new reference. */
json_t *plan_json(const GPtrArray *lessons, const GPtrArray *leftovers);
void print_plan(const GPtrArray *lessons, const GPtrArray *leftovers);

#endif
