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
    const Result *timing_baseline; /* the result whose times have replaced the baseline's */
} Precedent;

/* Replaces the result's baseline_run, timing_run, verdict, known and findings. A result that is
 * its own baseline is the same, and known if it failed. */
void drift_judge(Result *tonight, const Precedent *precedent);

/* Sets `was_there` in the findings of a judged result. `previous` may be NULL. */
void drift_mark_old_findings(Result *tonight, const Result *previous);

/* Adds the doubts that its own data raises. Its wobble must be measured, and its values kept. */
void drift_doubt_values(Result *result);
/* The first of its data that varies widely, beyond the tolerance, and how far, as one line; or
 * NULL. The caller frees it. */
char *drift_describe_race(const Result *result);

/* Fills in the result's timings from its samples. */
void drift_summarize_times(Result *result);

/* Whether all its runs printed what the first did, measurements aside. */
bool drift_output_is_steady(const Result *result);
/* A line with control bytes in place of its dates, times, rates and readings of the machine, and of
 * what the Patterns in `ignore` match. The caller frees it. */
char *drift_steady_text(const char *text, size_t length, const GPtrArray *ignore);

/* The result that times are held against: the timing baseline, or else the baseline. */
const Result *drift_timing_baseline(const Precedent *precedent);
/* Whether it has times, and took them on a hot or shared card or only beside other lessons. */
bool drift_times_are_poor(const Result *result);
/* Whether a result that is judged and has its timings is to become the timing baseline: 0 for no,
 * 1 to replace poor times, and otherwise the greatest factor by which a series got faster. */
double drift_retiming(const Result *tonight, const Precedent *precedent);

/* The build_key of the old side in the duel that bears on this result. There must be a baseline. */
const char *drift_duel_key(const Result *tonight, const Precedent *precedent);
/* The result that holds that duel: `tonight`, an earlier one, or NULL. */
const Result *drift_duel(const Result *tonight, const Precedent *precedent);
/* The kinds of samples that a duel must have to settle this result's times. */
typedef struct {
    bool traced, plain;
} DuelNeed;
DuelNeed drift_duel_need(const Result *tonight, const Result *baseline);
/* Whether the traced, or else the plain, samples of a result's duel settle all their times. */
bool drift_duel_is_decided(const Result *duel, bool traced);
/* Whether `tonight` has times to settle against `baseline`, which the duel in `duel` (or NULL) has
 * not settled. */
bool drift_duel_is_due(const Result *tonight, const Result *baseline, const Result *duel);

/* The Causes, likeliest first. The caller frees the array. */
GPtrArray *drift_causes(const Result *before, const Result *after);

#endif
