/* The rules: results in, findings out. Nothing here does I/O. docs/drift.md explains them. */
#ifndef GPUREC_DRIFT_DRIFT_H
#define GPUREC_DRIFT_DRIFT_H

#include "model/result.h"

/* All borrowed, and each may be NULL. */
typedef struct {
    const Result *baseline;
    const Result *previous; /* the result before tonight's, on the same model */
    const Result *duel;     /* an earlier duel of the same two builds, where tonight has none */
    const Result *traced;   /* the latest earlier result with a complete trace */
} Precedent;

/* Replaces the result's baseline_run, verdict, known and findings. A result that is its own
 * baseline is the same, and known if it failed. */
void drift_judge(Result *tonight, const Precedent *precedent);

/* Fills in the result's timings from its samples. */
void drift_summarize_times(Result *result);

/* Whether all its runs printed what the first did, measurements aside. */
bool drift_output_is_steady(const Result *result);

/* The kinds of samples that a duel must have to settle this result's times. */
typedef struct {
    bool traced, plain;
} DuelNeed;
DuelNeed drift_duel_need(const Result *tonight, const Result *baseline);
/* Whether the traced, or else the plain, samples of a result's duel settle all their times. */
bool drift_duel_is_decided(const Result *duel, bool traced);

/* The Causes, likeliest first. The caller frees the array. */
GPtrArray *drift_causes(const Result *before, const Result *after);

#endif
