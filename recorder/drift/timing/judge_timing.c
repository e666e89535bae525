/* Drift in time. History only raises suspicion; a duel on one card decides. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/timing/series.h"

#include <math.h>

static const double kernel_margin = 0.03, kernel_margin_ns = 200;
static const double printed_margin = 0.5, printed_margin_ns = 2000, printed_margin_steps = 2;
static const double sigmas = 3;
/* Cards of one model differ by more than the margins; up to this multiple it is only noted. */
static const double kernel_margins_between_cards = 3, printed_factor_between_cards = 2;
static const double duel_share = 0.1; /* of the comparisons that may favour the loser */
static const double duel_kernel_margin = 0.03, duel_margin_ns = 50, duel_printed_margin = 0.25;
/* A duel ends early where it is plain: well inside the margin, or far outside with no overlap. */
enum { LEAST_DUEL_VALUES = 8, LEAST_FOR_EQUAL = 2, LEAST_FOR_UNEQUAL = 6 };
static const double unstable_margin = 0.5;

typedef enum { PACE_UNTESTED, PACE_EQUAL, PACE_SLOWER, PACE_FASTER } Pace;

static bool has_real_times(const Result *result) {
    return result->status == STATUS_PASSED && !result_is_emulated(result);
}

/* How far from the baseline's median a value may be before it is suspect. */
static double margin_of(const Series *baseline) {
    double median = baseline->timing.value, spread = sigmas * series_spread(baseline);
    if (!baseline->timing.printed)
        return MAX(kernel_margin * median + kernel_margin_ns, spread);
    double share = baseline->is_rate ? printed_margin / (1 + printed_margin) : printed_margin;
    double floor = g_str_equal(baseline->timing.unit, "ns") ? printed_margin_ns : 0;
    return MAX(MAX(share * median, floor), MAX(printed_margin_steps * baseline->step, spread));
}

/* Slower only if its fastest run is, and faster only if its slowest is. */
static Pace screen(const Series *baseline, const Series *tonight) {
    double median = baseline->timing.value, margin = margin_of(baseline);
    if (g_array_index(tonight->values, double, 0) > median + margin)
        return baseline->is_rate ? PACE_FASTER : PACE_SLOWER;
    if (g_array_index(tonight->values, double, tonight->values->len - 1) < median - margin)
        return baseline->is_rate ? PACE_SLOWER : PACE_FASTER;
    return PACE_EQUAL;
}

static Pace decide_duel(const Series *old, const Series *new) {
    if (!old || !new)
        return PACE_UNTESTED;
    guint count = MIN(old->values->len, new->values->len);
    double margin =
        old->timing.printed
            ? MAX(duel_printed_margin * MIN(old->timing.value, new->timing.value), old->step)
            : MAX(duel_kernel_margin * old->timing.value, duel_margin_ns);
    double smaller = series_share_smaller(new, old), overlap = MIN(smaller, 1 - smaller);
    double gap = fabs(new->timing.value - old->timing.value);
    double least_gap =
        fabs(g_array_index(new->values, double, 0) - g_array_index(old->values, double, 0));
    if (count < LEAST_DUEL_VALUES &&
        (count < LEAST_FOR_UNEQUAL || overlap > 0 || gap <= 2 * margin))
        return count >= LEAST_FOR_EQUAL && MAX(gap, least_gap) <= margin / 2 ? PACE_EQUAL
                                                                             : PACE_UNTESTED;
    if (gap <= margin || overlap > duel_share)
        return PACE_EQUAL;
    return (smaller < 0.5) == old->is_rate ? PACE_FASTER : PACE_SLOWER;
}

static guint count_usable(const GPtrArray *samples, bool traced) {
    guint count = 0;
    EACH (const Sample, sample, samples)
        count += !sample->trace == !traced && !sample_is_disturbed(sample);
    return count;
}

bool drift_duel_is_decided(const Result *duel, bool traced) {
    guint count = MIN(count_usable(duel->duel_old, traced), count_usable(duel->duel_new, traced));
    if (count < LEAST_FOR_EQUAL || count >= LEAST_DUEL_VALUES)
        return count >= LEAST_DUEL_VALUES;
    g_autoptr(SeriesSet) old = series_gather(duel->duel_old, duel->rules);
    g_autoptr(SeriesSet) new = series_gather(duel->duel_new, duel->rules);
    EACH (const Series, series, new->all) {
        const Series *rival = series_find(old, series->timing.key);
        if (series->timing.printed != traced && rival &&
            decide_duel(rival, series) == PACE_UNTESTED)
            return false;
    }
    return true;
}

static void add(const ResultPair *pair, Level level, const Series *from, const Series *to,
                const char *judgement) {
    g_autofree char *before = series_format(from, from->timing.value);
    g_autofree char *after = series_format(to, to->timing.value);
    g_autofree char *change =
        from->timing.value > 0
            ? g_strdup_printf(" (%+.0f%%)", 100 * (to->timing.value / from->timing.value - 1))
            : g_strdup("");
    Finding *finding = findings_add(pair->findings, KIND_TIMING, level, "%s: %s -> %s%s, %s",
                                    to->timing.label, before, after, change, judgement);
    finding->subject = g_strdup(to->timing.key);
}

static bool is_beyond_other_cards(const Series *baseline, const Series *tonight) {
    double median = baseline->timing.value;
    double best =
        g_array_index(tonight->values, double, baseline->is_rate ? tonight->values->len - 1 : 0);
    if (!baseline->timing.printed)
        return best >
               median + kernel_margins_between_cards * (kernel_margin * median + kernel_margin_ns);
    return baseline->is_rate ? best * printed_factor_between_cards < median
                             : best > median * printed_factor_between_cards;
}

/* Whether the night before was suspect in this kernel too, and more than a note was due. */
static bool was_suspect(const ResultPair *pair, const Series *baseline, Pace duel) {
    const Result *previous = pair->previous;
    const Run *adopted = pair->baseline->run;
    if (!previous || !has_real_times(previous) || previous->run->order < adopted->order)
        return false;
    g_autoptr(SeriesSet) set = series_gather(previous->samples, pair->tonight->rules);
    const Series *then = series_find(set, baseline->timing.key);
    bool untestable = g_strcmp0(adopted->environment.driver, previous->run->environment.driver) ||
                      (duel == PACE_UNTESTED && result_is_rebuilt(previous, pair->baseline));
    return then && screen(baseline, then) == PACE_SLOWER &&
           (untestable || is_beyond_other_cards(baseline, then));
}

static void judge_suspect(const ResultPair *pair, const Series *before, const Series *after,
                          Pace duel) {
    const Environment *then = &pair->baseline->run->environment;
    const Environment *now = &pair->tonight->run->environment;
    bool untestable =
        g_strcmp0(then->driver, now->driver) || (pair->rebuilt && duel == PACE_UNTESTED);
    Level level = is_beyond_other_cards(before, after) ? LEVEL_UNSURE : LEVEL_NOTE;
    if (after->side_by_side && !untestable && level == LEVEL_NOTE)
        return;
    if (untestable && !after->timing.printed && was_suspect(pair, before, duel))
        add(pair, LEVEL_DRIFT, before, after, "for two nights; judged by history");
    else if (untestable)
        add(pair, LEVEL_UNSURE, before, after, "and the old setup can't be run beside it");
    else if (pair->rebuilt)
        add(pair, level, before, after, "as is the old build here: the machine differs");
    else
        add(pair, level, before, after, "with the same build: the machine differs");
}

/* Keeps the weightiest few findings of each level, so that a slow machine is one short list. */
static void abridge(GPtrArray *findings, guint first) {
    guint counts[LEVEL_DRIFT + 1] = {0};
    for (guint i = first; i < findings->len;) {
        const Finding *finding = findings->pdata[i];
        /* Every suspect kernel is named. */
        bool needed =
            finding->level > LEVEL_NOTE && !g_str_has_prefix(finding->subject, "printed ");
        if (!needed && counts[finding->level]++ >= MOST_FINDINGS_OF_A_KIND)
            g_ptr_array_remove_index(findings, i);
        else
            i++;
    }
    for (Level level = LEVEL_NOTE; level <= LEVEL_DRIFT; level++)
        if (counts[level] > MOST_FINDINGS_OF_A_KIND)
            findings_add(findings, KIND_TIMING, level, "and %u more",
                         counts[level] - MOST_FINDINGS_OF_A_KIND);
}

static bool all_disturbed(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (!sample_is_disturbed(sample))
            return false;
    return result->samples->len > 0;
}

void judge_timing(const ResultPair *pair) {
    if (!has_real_times(pair->tonight) || !has_real_times(pair->baseline))
        return;
    if (all_disturbed(pair->tonight) || all_disturbed(pair->baseline)) {
        findings_add(pair->findings, KIND_TIMING, LEVEL_NOTE,
                     "times are not compared with history: the card was throttled or shared %s",
                     all_disturbed(pair->tonight) ? "tonight" : "when the baseline was made");
    }
    const Rules *rules = pair->tonight->rules;
    g_autoptr(SeriesSet) tonight = series_gather(pair->tonight->samples, rules);
    if (!tonight->all->len && !pair->duel)
        return;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(SeriesSet) baseline = series_gather(pair->baseline->samples, rules);
    g_autoptr(SeriesSet) old = series_gather(pair->duel ? pair->duel->duel_old : none, rules);
    g_autoptr(SeriesSet) new = series_gather(pair->duel ? pair->duel->duel_new : none, rules);
    guint first = pair->findings->len;
    EACH (const Series, series, new->all) {
        const Series *rival = series_find(old, series->timing.key);
        Pace duel = decide_duel(rival, series);
        if (duel == PACE_SLOWER)
            add(pair, LEVEL_DRIFT, rival, series, "slower than the old build on the same card");
        else if (duel == PACE_FASTER)
            add(pair, LEVEL_NOTE, rival, series, "faster than the old build on the same card");
    }
    EACH (const Series, after, tonight->all) {
        const char *key = after->timing.key;
        const Series *before = series_find(baseline, key);
        Pace duel = decide_duel(series_find(old, key), series_find(new, key));
        if (!before || duel == PACE_SLOWER || duel == PACE_FASTER)
            continue;
        Pace history = screen(before, after);
        if (history == PACE_SLOWER)
            judge_suspect(pair, before, after, duel);
        else if (history == PACE_FASTER && (!after->timing.printed || pair->rebuilt))
            add(pair, LEVEL_NOTE, before, after, "faster than the baseline");
        else if (!after->timing.printed &&
                 sigmas * series_spread(before) > unstable_margin * before->timing.value)
            add(pair, LEVEL_NOTE, before, after, "too unstable to judge");
    }
    abridge(pair->findings, first);
}

DuelNeed drift_duel_need(const Result *tonight, const Result *baseline) {
    DuelNeed need = {0};
    if (!baseline || !result_is_rebuilt(tonight, baseline) || !has_real_times(tonight) ||
        !has_real_times(baseline))
        return need;
    const Trace *then = result_trace(baseline), *now = result_trace(tonight);
    if (now && (!then || then->kernels->len))
        EACH (const Kernel, kernel, now->kernels)
            need.traced |= kernel->median_ns > 0;
    g_autoptr(SeriesSet) before = series_gather(baseline->samples, tonight->rules);
    g_autoptr(SeriesSet) after = series_gather(tonight->samples, tonight->rules);
    EACH (const Series, series, after->all) {
        const Series *known = series_find(before, series->timing.key);
        need.plain |= series->timing.printed && known && screen(known, series) == PACE_SLOWER;
    }
    return need;
}

void drift_summarize_times(Result *result) {
    g_ptr_array_set_size(result->timings, 0);
    if (!has_real_times(result))
        return;
    g_autoptr(SeriesSet) set = series_gather(result->samples, result->rules);
    EACH (Series, series, set->all) {
        g_ptr_array_add(result->timings, g_memdup2(&series->timing, sizeof series->timing));
        series->timing = (Timing){0};
    }
}
