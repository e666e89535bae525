/* How one GPU model's job in a fleet's night ended. */
#ifndef GPUREC_MODEL_FLEET_H
#define GPUREC_MODEL_FLEET_H

#include "model/result.h"

/* Why a model's night is missing or cut short. */
typedef enum {
    GAP_NONE,
    GAP_NOT_SUBMITTED,
    GAP_NEVER_STARTED,
    GAP_WRONG_MODEL,
    GAP_TIMED_OUT,
    GAP_REQUEUED,
    GAP_CANCELLED,
    GAP_FAILED,
} Gap;

/* All borrowed. */
typedef struct {
    const char *model, *gres; /* as the course asks for them */
    const char *job;          /* Slurm's id, or NULL */
    Gap gap;
    const char *reason, *log; /* for the gap; the log may be NULL */
    const Run *run;           /* or NULL */
    const GPtrArray *results; /* Result */
} JobOutcome;

#endif
