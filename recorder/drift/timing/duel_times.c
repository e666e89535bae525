#include "drift/timing/duel_times.h"

#include "base/each.h"
#include "drift/drift.h"

#include <math.h>

static const double losing_share = 0.1; /* of the comparisons that may favour the loser */
static const double kernel_margin = 0.03, kernel_margin_ns = 50, printed_margin = 0.25;
static const double clock_margin = 0.03;
/* A duel ends early where it is plain: well inside the margin, or far outside with no overlap.
 * Throttled runs scatter more, so two of them could agree by chance. */
enum { LEAST_VALUES = 8, LEAST_FOR_EQUAL = 2, LEAST_THROTTLED = 4, LEAST_FOR_UNEQUAL = 6 };
/* Each printed series that scatters is one more chance to lose by luck, and among sixty of them one
 * duel in ten would be lost. So where there are many, those need more runs and less overlap. */
enum { MANY_SCATTERED = 4, LEAST_AMONG_MANY = 10 };
static const double losing_share_among_many = 0.02;

/* A power cap follows from the work, and so treats both builds alike. Heat comes and goes by
 * itself, so a hot card counts only while its clock holds still. */
static CardCondition worst_that_counts(const Result *duel) {
    int slowest = G_MAXINT, fastest = 0;
    for (int own = 0; own < 2; own++) {
        EACH (const Sample, sample, (own ? duel->duel_new : duel->duel_old)) {
            slowest = MIN(slowest, sample->after.sm_mhz);
            fastest = MAX(fastest, sample->after.sm_mhz);
        }
    }
    return slowest > 0 && fastest <= slowest * (1 + clock_margin) ? CARD_HOT : CARD_CAPPED;
}

static bool launch_alike(const SeriesSet *old, const SeriesSet *new) {
    for (int side = 0; side < 2; side++) {
        EACH (const Series, series, (side ? new : old)->all) {
            const Series *other = series_find(side ? old : new, series->timing.key);
            if (!series->timing.printed && (!other || other->launches != series->launches))
                return false;
        }
    }
    return true;
}

static double margin_between(const Series *old, const Series *new) {
    return old->timing.printed
               ? MAX(printed_margin * MIN(old->timing.value, new->timing.value), old->step)
               : MAX(kernel_margin * old->timing.value, kernel_margin_ns);
}

static double range_of(const Series *series) {
    return g_array_index(series->values, double, series->values->len - 1) -
           g_array_index(series->values, double, 0);
}

/* Whether it is printed, and one build's own runs lie further apart than the margin. */
static bool is_scattered(const Series *old, const Series *new) {
    return old->timing.printed && MAX(range_of(old), range_of(new)) > margin_between(old, new);
}

static guint count_scattered(const DuelTimes *times) {
    guint count = 0;
    EACH (const Series, new, times->new->all) {
        const Series *old = series_find(times->old, new->timing.key);
        count += old && is_scattered(old, new);
    }
    return count;
}

DuelTimes *duel_times_new(const Result *duel, const Rules *rules) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const GPtrArray *old = duel ? duel->duel_old : none, *new = duel ? duel->duel_new : none;
    CardCondition worst = duel ? worst_that_counts(duel) : CARD_FREE;
    DuelTimes times = {.old = series_gather(old, rules, worst),
                       .new = series_gather(new, rules, worst),
                       .worst = worst};
    times.scattered = count_scattered(&times);
    if (!launch_alike(times.old, times.new)) {
        series_add_total(times.old, old, worst);
        series_add_total(times.new, new, worst);
    }
    return g_memdup2(&times, sizeof times);
}

void duel_times_free(DuelTimes *times) {
    series_set_free(times->old);
    series_set_free(times->new);
    g_free(times);
}

Pace duel_times_pace(const DuelTimes *times, const char *key) {
    const Series *old = series_find(times->old, key), *new = series_find(times->new, key);
    if (!old || !new)
        return PACE_UNTESTED;
    guint count = MIN(old->values->len, new->values->len);
    bool throttled = old->throttled || new->throttled;
    double margin = margin_between(old, new);
    double smaller = series_share_smaller(new, old), overlap = MIN(smaller, 1 - smaller);
    double gap = fabs(new->timing.value - old->timing.value);
    double least_gap =
        fabs(g_array_index(new->values, double, 0) - g_array_index(old->values, double, 0));
    if (count < LEAST_VALUES && (count < LEAST_FOR_UNEQUAL || overlap > 0 || gap <= 2 * margin))
        return count >= (throttled ? LEAST_THROTTLED : LEAST_FOR_EQUAL) &&
                       MAX(gap, least_gap) <= margin / 2
                   ? PACE_EQUAL
                   : PACE_UNTESTED;
    bool slower = (new->timing.value > old->timing.value) != old->is_rate;
    bool among_many = times->scattered >= MANY_SCATTERED && is_scattered(old, new);
    if (gap > margin && overlap <= (among_many ? losing_share_among_many : losing_share)) {
        if (among_many && count < LEAST_AMONG_MANY)
            return PACE_UNTESTED;
        return slower ? PACE_SLOWER : PACE_FASTER;
    }
    /* A throttle can scatter the runs enough to hide a real slowdown. */
    return throttled && slower && gap > 2 * margin ? PACE_UNTESTED : PACE_EQUAL;
}

static guint count_usable(const GPtrArray *samples, bool traced, CardCondition worst) {
    guint count = 0;
    EACH (const Sample, sample, samples)
        count += !sample->trace == !traced && series_counts_sample(sample, worst);
    return count;
}

bool drift_duel_is_decided(const Result *duel, bool traced) {
    g_autoptr(DuelTimes) times = duel_times_new(duel, duel->rules);
    guint count = MIN(count_usable(duel->duel_old, traced, times->worst),
                      count_usable(duel->duel_new, traced, times->worst));
    if (count < LEAST_FOR_EQUAL)
        return false;
    EACH (const Series, series, times->new->all) {
        const Series *rival = series_find(times->old, series->timing.key);
        if (series->timing.printed == traced || !rival)
            continue;
        /* What only some runs launch or print would keep a duel going for ever. */
        bool is_rare =
            count >= LEAST_VALUES && MIN(rival->values->len, series->values->len) < LEAST_VALUES;
        if (!is_rare && duel_times_pace(times, series->timing.key) == PACE_UNTESTED)
            return false;
    }
    return true;
}
