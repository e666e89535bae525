/* What `gpurec doctor` prints. flows/doctor/ makes a Checkup for each part of the machine. The
 * command passes them to one of these functions, with `code`, the worst of their exit codes.
 * Arguments are borrowed. */
#ifndef GPUREC_RENDER_DOCTOR_H
#define GPUREC_RENDER_DOCTOR_H

#include "model/checkup.h"

#include <jansson.h>

/* A line for each part and each remedy, and whether the machine is ready to record. */
void print_checkups(const GPtrArray *checkups, ExitCode code);

/* The document of schemas/doctor.schema.json, as a new reference. */
json_t *checkups_json(const GPtrArray *checkups, ExitCode code);

#endif
