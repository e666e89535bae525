/* What `gpurec why` found. */
#ifndef GPUREC_MODEL_INQUIRY_H
#define GPUREC_MODEL_INQUIRY_H

#include "model/result.h"

typedef struct {
    const char *blames; /* "source", "flags", "toolkit", "machine", or "unknown" */
    const char *compared;
    GPtrArray *findings; /* Finding: the differences */
} Experiment;

/* Owns its fields. */
typedef struct {
    char *baseline_run;
    GPtrArray *changes;     /* Cause: what differs on paper */
    GPtrArray *experiments; /* Experiment */
} Inquiry;

/* What made a difference (const char *), each once; "unknown" among them where an experiment
 * couldn't tell. The caller frees the array. */
GPtrArray *inquiry_culprits(const Inquiry *inquiry);

#endif
