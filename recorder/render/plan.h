/* What `gpurec plan` prints: how each lesson would be built and run, and what belongs to no lesson.
 * The command reads the course, and passes one of these functions a PlanEntry for each lesson and
 * the course's Leftovers. Both arrays are borrowed. */
#ifndef GPUREC_RENDER_PLAN_H
#define GPUREC_RENDER_PLAN_H

#include "model/plan.h"

#include <jansson.h>

void print_plan(const GPtrArray *lessons, const GPtrArray *leftovers, Coverage coverage);

/* The document of schemas/plan.schema.json, as a new reference. */
json_t *plan_json(const GPtrArray *lessons, const GPtrArray *leftovers, Coverage coverage);

/* For the gate too. A new reference, and a sentence that the caller frees. */
json_t *coverage_json(Coverage coverage);
char *coverage_text(Coverage coverage);

#endif
