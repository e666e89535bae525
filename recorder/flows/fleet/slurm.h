/* Slurm, through sbatch, squeue and scancel. None of it needs accounting (slurmdbd).
 *
 * Ctrl-C stops none of these calls, so a job's id is never lost and it can still be cancelled. */
#ifndef GPUREC_FLOWS_FLEET_SLURM_H
#define GPUREC_FLOWS_FLEET_SLURM_H

#include "base/error.h"

/* Owns its fields. */
typedef struct {
    char *id;      /* NULL until it is submitted */
    char *cluster; /* or NULL */
    char *state;   /* Slurm's word, such as "PENDING"; "UNKNOWN" once Slurm has forgotten the job */
    char *reason;  /* why it is pending or has ended, in Slurm's words; may be NULL */
    int restarts;
} SlurmJob;

void slurm_job_clear(SlurmJob *job);

/* `arguments` are sbatch's: options, the script, and the script's own. */
bool slurm_submit(SlurmJob *job, const char *const *arguments, GError **error);

/* Brings state, reason and restarts up to date. A failure leaves them as they were. */
bool slurm_refresh(SlurmJob *job, GError **error);

bool slurm_cancel(const SlurmJob *job, GError **error);

bool slurm_is(const SlurmJob *job, const char *state);
/* A job that is REVOKED has not: it runs on another cluster, which did not answer for it. */
bool slurm_has_ended(const SlurmJob *job);

#endif
