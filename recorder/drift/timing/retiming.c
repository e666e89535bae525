/* When a result's times take the place of the baseline's. */
#include "base/each.h"
#include "drift/drift.h"
#include "drift/timing/duel_times.h"

#include <math.h>

const Result *drift_timing_baseline(const Precedent *precedent) {
    return precedent->timing_baseline ? precedent->timing_baseline : precedent->baseline;
}

const char *drift_duel_key(const Result *tonight, const Precedent *precedent) {
    const Result *timed = drift_timing_baseline(precedent);
    if (result_is_rebuilt(tonight, timed))
        return timed->build_key;
    /* The duel that a fast build won still shows what varies in the old one. */
    return timed->duel_key ? timed->duel_key : precedent->baseline->build_key;
}

const Result *drift_duel(const Result *tonight, const Precedent *precedent) {
    bool own =
        tonight->duel_key && !g_strcmp0(tonight->duel_key, drift_duel_key(tonight, precedent));
    return own ? tonight : precedent->duel;
}

/* Whether some traced, or else plain, run had a cool card to itself. */
static bool has_good_run(const Result *result, bool traced) {
    EACH (const Sample, sample, result->samples)
        if (!sample->trace == !traced && !sample->side_by_side &&
            series_counts_sample(sample, CARD_CAPPED))
            return true;
    return false;
}

bool drift_times_are_poor(const Result *result) {
    if (!result_has_real_times(result) ||
        (has_good_run(result, false) && (!result_trace(result) || has_good_run(result, true))))
        return false;
    g_autoptr(SeriesSet) set = series_gather(result->samples, result->rules, CARD_SHARED);
    return set->all->len;
}

/* A fast kernel often needs other registers, and a printed time that holds still all night is an
 * unsure change of output once it moves. Any other difference may be why the build is fast. */
static bool behaves_alike(const Result *tonight) {
    EACH (const Finding, finding, tonight->findings)
        if (finding->kind == KIND_TIMING || finding->kind == KIND_OUTPUT
                ? finding->level == LEVEL_DRIFT
                : finding->kind != KIND_BUILD && finding->level > LEVEL_NOTE)
            return false;
    return true;
}

static double greatest_speed_up(const Result *duel) {
    g_autoptr(DuelTimes) times = duel_times_new(duel, duel->rules);
    double greatest = 1;
    EACH (const Series, new, times->new->all) {
        if (duel_times_pace(times, new->timing.key) != PACE_FASTER)
            continue;
        const Series *old = series_find(times->old, new->timing.key);
        double ratio =
            MAX(old->timing.value, new->timing.value) / MIN(old->timing.value, new->timing.value);
        if (isfinite(ratio))
            greatest = MAX(greatest, ratio);
    }
    return greatest;
}

double drift_retiming(const Result *tonight, const Precedent *precedent) {
    const Result *timed = drift_timing_baseline(precedent);
    if (!timed || !result_has_real_times(timed) || !result_has_real_times(tonight) ||
        !behaves_alike(tonight) ||
        (result_has_complete_trace(timed) && !result_has_complete_trace(tonight)))
        return 0;
    if (result_is_rebuilt(tonight, timed)) {
        const Result *duel = drift_duel(tonight, precedent);
        if (drift_duel_is_due(tonight, timed, duel))
            return 0;
        double speed_up = duel ? greatest_speed_up(duel) : 1;
        if (speed_up > 1)
            return speed_up;
    }
    return drift_times_are_poor(timed) && !drift_times_are_poor(tonight) && tonight->timings->len;
}
