/* What `doctor` says of its Checkups. `code` is the worst of theirs. */
#ifndef GPUREC_RENDER_DOCTOR_H
#define GPUREC_RENDER_DOCTOR_H

#include "model/checkup.h"

#include <jansson.h>

/* A new reference. */
json_t *checkups_json(const GPtrArray *checkups, ExitCode code);
void print_checkups(const GPtrArray *checkups, ExitCode code);

#endif
