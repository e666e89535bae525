/* One night on several GPU models: a Slurm job for each, merged at the end. */
#ifndef GPUREC_FLOWS_FLEET_FLEET_H
#define GPUREC_FLOWS_FLEET_FLEET_H

#include "flows/fleet/slurm.h"
#include "flows/merge/merge.h"
#include "model/fleet.h"

/* One model's share of the night. Owns its fields, except `job`. */
typedef struct {
    const FleetJob *job;
    SlurmJob slurm;
    char *folder; /* which the job writes to */
    Gap gap;
    char *reason; /* for the gap; printable */
    char *log;    /* the file that is kept for a gap, or NULL */
    Run *run;     /* or NULL; beside a gap, it is the part that was done */
    bool merged;
    GPtrArray *results; /* Result: those of `run`, once merged */
} ModelJob;

typedef struct {
    const Course *course;
    const char *night;
    const char *work; /* a folder that the nodes see too */
    double wait_minutes;
    Checkout *checkout;
} FleetRequest;

/* Returns a ModelJob for each of the course's jobs. A gap is no error. An interrupt cancels the
 * jobs that are left, and keeps the others' results. */
GPtrArray *fleet_record(Store *store, const FleetRequest *request, GError **error);

/* The machine's fault for a gap; otherwise as for `run`. */
ExitCode model_job_exit_code(const ModelJob *model_job);

#endif
