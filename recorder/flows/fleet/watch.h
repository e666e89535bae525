/* The part of a fleet's night that deals with Slurm. */
#ifndef GPUREC_FLOWS_FLEET_WATCH_H
#define GPUREC_FLOWS_FLEET_WATCH_H

#include "flows/fleet/fleet.h"

/* Submits each ModelJob's job to run `script`, and returns once all have ended or were cancelled.
 * Sets the gap of each that did not bring its run to an end. */
void fleet_watch(GPtrArray *model_jobs, const FleetRequest *request, const char *script);

/* The first gap of a share stands. */
void model_job_set_gap(ModelJob *model_job, Gap gap, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A file in the share's folder. The caller frees the path. */
char *model_job_file(const ModelJob *model_job, const char *name);

#endif
