/* What a duel says about each series: duel_times_new, then duel_times_pace for any key. */
#ifndef GPUREC_DRIFT_TIMING_DUEL_TIMES_H
#define GPUREC_DRIFT_TIMING_DUEL_TIMES_H

#include "drift/timing/series.h"

typedef enum { PACE_UNTESTED, PACE_EQUAL, PACE_SLOWER, PACE_FASTER } Pace;

/* Owns its fields. Where the two builds launch different kernels, or different numbers of them,
 * both sets also have the series SERIES_TOTAL. */
typedef struct {
    SeriesSet *old, *new;
    CardCondition worst; /* of the samples that count */
    guint scattered;     /* printed series that vary by more than their margin */
} DuelTimes;

/* `duel` is the result that holds the duel. With NULL, every series is untested. */
DuelTimes *duel_times_new(const Result *duel, const Rules *rules);
void duel_times_free(DuelTimes *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DuelTimes, duel_times_free)

/* Of the new build against the old. */
Pace duel_times_pace(const DuelTimes *times, const char *key);

#endif
