/* What `gpurec why` found. */
#ifndef GPUREC_MODEL_INQUIRY_H
#define GPUREC_MODEL_INQUIRY_H

#include "model/result.h"
#include "model/source_diff.h"

typedef struct {
    const char *blames; /* "source", "flags", "toolkit", "machine", or "unknown" */
    const char *compared;
    GPtrArray *findings; /* Finding: the differences */
} Experiment;

/* Owns its fields. */
typedef struct {
    char *baseline_run;
    GPtrArray *changes;     /* Cause: what differs on paper */
    SourceDiff *sources;    /* from the baseline's to today's; NULL where they are the same */
    GPtrArray *experiments; /* Experiment, in the order in which they were made */
} Inquiry;

/* The Experiments, the one with the largest difference first. The caller frees the array, which
 * borrows them. */
GPtrArray *inquiry_by_size(const Inquiry *inquiry);

/* What made a difference (const char *), each once; "unknown" among them where an experiment
 * couldn't tell. The caller frees the array. */
GPtrArray *inquiry_culprits(const Inquiry *inquiry);

#endif
