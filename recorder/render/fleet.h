/* What `fleet` says at the end of its night. */
#ifndef GPUREC_RENDER_FLEET_H
#define GPUREC_RENDER_FLEET_H

#include "model/fleet.h"

void print_job(const JobOutcome *outcome);
/* Of an array of JobOutcome. A new reference. */
json_t *fleet_json(const char *night, const GArray *outcomes);

#endif
