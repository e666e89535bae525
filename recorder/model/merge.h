/* What an export or an import did. Structs own their fields. */
#ifndef GPUREC_MODEL_MERGE_H
#define GPUREC_MODEL_MERGE_H

#include "model/run.h"

typedef struct {
    gint64 runs, results, decisions;
} BundleCounts;

/* A cell whose baseline was another one before the merge. */
typedef struct {
    char *from;   /* a run's id */
    Decision *to; /* the decision that holds now */
} BaselineMove;

typedef struct {
    BundleCounts added;
    gint64 first_baselines;  /* cells that had none */
    GPtrArray *moves;        /* BaselineMove */
    gint64 sections;         /* appended to transcripts */
    gint64 homeless_results; /* with no section, since the course lacks their lesson's folder */
} Merge;

#endif
