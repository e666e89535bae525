/* Series: what is timed, with one value for each sample. Kernels' times come from traced samples
 * and printed ones from plain samples, since tracing inflates them. */
#ifndef GPUREC_DRIFT_TIMING_SERIES_H
#define GPUREC_DRIFT_TIMING_SERIES_H

#include "model/result.h"

enum { MOST_BYTES_READ = 256 * 1024 }; /* of an output, for its times */

typedef struct {
    Timing timing;     /* its value is the median */
    bool is_rate;      /* larger is faster */
    bool side_by_side; /* no sample ran alone, so its values may be too slow */
    bool throttled;    /* in some of its samples */
    gint64 launches;   /* of a kernel, in the first sample that has it */
    double step;       /* of a printed value's last digit */
    guint line, start,
        end;        /* of a printed value's first appearance: as in Place, and in that line */
    GArray *values; /* double, ascending; never empty */
} Series;

typedef struct {
    GPtrArray *all; /* Series, in order of appearance */
    GHashTable *by_key;
} SeriesSet;

/* Whether it passed, on a card in a condition no worse than `worst`. */
bool series_counts_sample(const Sample *sample, CardCondition worst);

/* From the samples that count. Those that ran side by side count only for kernels, and only where
 * no traced sample ran alone. */
SeriesSet *series_gather(const GPtrArray *samples, const Rules *rules, CardCondition worst);
/* Adds the series SERIES_TOTAL: the time of all launches in a run, from each kernel's median. */
void series_add_total(SeriesSet *set, const GPtrArray *samples, CardCondition worst);
#define SERIES_TOTAL "all kernels"
void series_set_free(SeriesSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeriesSet, series_set_free)

const Series *series_find(const SeriesSet *set, const char *key);

/* 1.4826 times the median absolute deviation: an estimate of sigma that outliers don't move. */
double series_spread(const Series *series);

/* Of all pairs of one value from each, the share in which `a`'s is smaller; a tie counts half. */
double series_share_smaller(const Series *a, const Series *b);

/* "2.05 us" or "567 GB/s". The caller frees it. */
char *series_format(const Series *series, double value);

#endif
