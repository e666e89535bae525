/* What `accept --undo` and `retract` print. `reversals` holds Reversals; `run` is the one that was
 * retracted, or NULL for an undoing. Arguments are borrowed. */
#ifndef GPUREC_RENDER_REVERSALS_H
#define GPUREC_RENDER_REVERSALS_H

#include "model/reversal.h"

void print_reversals(const GPtrArray *reversals, const char *run);

/* The document of schemas/reversal.schema.json, as a new reference. */
json_t *reversals_json(const GPtrArray *reversals, const char *run, const char *by);

#endif
