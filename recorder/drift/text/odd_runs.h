/* Odd runs: the few among a result's repeats that print something else where most agree.
 *
 * A baseline's template is learned without them, so that they mask nothing, and each raises a
 * doubt. Call odd_runs_find on a result whose outputs are loaded. */
#ifndef GPUREC_DRIFT_TEXT_ODD_RUNS_H
#define GPUREC_DRIFT_TEXT_ODD_RUNS_H

#include "model/result.h"

/* The first line in which a run is odd. Owns its strings. */
typedef struct {
    char *usual, *odd; /* quoted; NULL for the side that lacks the line */
    char *place;       /* their words, and the usual values that the run lacks */
    char *values; /* what it has instead; NULL where runs that are odd there differ in that too */
    guint runs;   /* that are odd in this place */
} Oddity;

typedef struct {
    guint repeats, odd_repeats;
    GPtrArray *outputs;  /* GBytes, borrowed: what the odd runs printed */
    GPtrArray *oddities; /* Oddity */
} OddRuns;

/* Its arrays are empty where no run is odd. The caller frees it. */
OddRuns *odd_runs_find(const Result *result, const Rules *rules);
void odd_runs_free(OddRuns *odd);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OddRuns, odd_runs_free)

#endif
