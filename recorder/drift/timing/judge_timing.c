/* Drift in time. History only raises suspicion; a duel on one card decides. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/timing/duel_times.h"

static const double kernel_margin = 0.03, kernel_margin_ns = 200;
static const double printed_margin = 0.5, printed_margin_ns = 2000, printed_margin_steps = 2;
static const double sigmas = 3;
/* Cards of one model differ by more than the margins; up to this multiple it is only noted. */
static const double kernel_margins_between_cards = 3, printed_factor_between_cards = 2;
/* Cards of one model lose different amounts to a power cap. */
static const double factor_under_a_cap = 1.5;
static const double unstable_margin = 0.5;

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
    const Run *adopted = pair->timed->run;
    if (!previous || !result_has_real_times(previous) || previous->run->order < adopted->order)
        return false;
    g_autoptr(SeriesSet) set = series_gather(previous->samples, pair->tonight->rules, CARD_CAPPED);
    const Series *then = series_find(set, baseline->timing.key);
    bool untestable = g_strcmp0(adopted->environment.driver, previous->run->environment.driver) ||
                      (duel == PACE_UNTESTED && result_is_rebuilt(previous, pair->timed));
    return then && !then->throttled && screen(baseline, then) == PACE_SLOWER &&
           (untestable || is_beyond_other_cards(baseline, then));
}

/* How many times slower tonight's capped clock was than the best in `timed`; 1 where unknown. */
static double clock_loss(const Result *timed, const Result *tonight) {
    int then = 0, now = G_MAXINT;
    EACH (const Sample, sample, timed->samples)
        then = MAX(then, sample->after.sm_mhz);
    EACH (const Sample, sample, tonight->samples)
        if (card_condition(&sample->after) == CARD_CAPPED && sample->after.sm_mhz > 0)
            now = MIN(now, sample->after.sm_mhz);
    return MAX((double)then / now, 1);
}

/* The clock is read only between runs, so under a cap history is too coarse to prove drift. */
static void judge_capped(const ResultPair *pair, const Series *before, const Series *after,
                         bool untestable) {
    double slowdown = before->is_rate ? before->timing.value / after->timing.value
                                      : after->timing.value / before->timing.value;
    double unexplained = slowdown / clock_loss(pair->timed, pair->tonight);
    if (unexplained <= 1 + kernel_margin) {
        add(pair, LEVEL_NOTE, before, after, "in step with the clock, which the power cap lowered");
        return;
    }
    bool far = is_beyond_other_cards(before, after) && unexplained > factor_under_a_cap;
    add(pair, far || untestable ? LEVEL_UNSURE : LEVEL_NOTE, before, after,
        "on a card at its power cap");
}

static void judge_suspect(const ResultPair *pair, const Series *before, const Series *after,
                          Pace duel) {
    const Environment *then = &pair->timed->run->environment;
    const Environment *now = &pair->tonight->run->environment;
    bool rebuilt = result_is_rebuilt(pair->tonight, pair->timed);
    bool untestable = g_strcmp0(then->driver, now->driver) || (rebuilt && duel == PACE_UNTESTED);
    Level level = is_beyond_other_cards(before, after) ? LEVEL_UNSURE : LEVEL_NOTE;
    if (after->side_by_side && !untestable && level == LEVEL_NOTE)
        return;
    if (after->throttled)
        judge_capped(pair, before, after, untestable);
    else if (untestable && !after->timing.printed && was_suspect(pair, before, duel))
        add(pair, LEVEL_DRIFT, before, after, "for two nights; judged by history");
    else if (untestable)
        add(pair, LEVEL_UNSURE, before, after, "and the old setup can't be run beside it");
    else if (rebuilt)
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

static CardCondition best_condition(const GPtrArray *samples) {
    CardCondition best = CARD_SHARED;
    EACH (const Sample, sample, samples)
        best = MIN(best, sample_condition(sample));
    return best;
}

static void note_poor_card(const ResultPair *pair) {
    CardCondition now = best_condition(pair->tonight->samples);
    CardCondition poor = now >= CARD_HOT ? now : best_condition(pair->timed->samples);
    if (poor >= CARD_HOT)
        findings_add(pair->findings, KIND_TIMING, LEVEL_NOTE,
                     "times are not compared with history: the card was %s %s",
                     poor == CARD_HOT ? "hot" : "shared",
                     now >= CARD_HOT ? "tonight" : "when the baseline was made");
}

/* Launches that vary by themselves make a poor total, so it is the last resort for those. */
static bool total_counts(const ResultPair *pair, const DuelTimes *duel) {
    EACH (const Finding, finding, pair->findings)
        if (finding->kind == KIND_LAUNCH && finding->level == LEVEL_DRIFT)
            return true;
    EACH (const Series, series, duel->new->all)
        if (series->launches && duel_times_pace(duel, series->timing.key) != PACE_UNTESTED)
            return false;
    return true;
}

static void judge_by_duel(const ResultPair *pair, const DuelTimes *duel) {
    bool with_total = total_counts(pair, duel);
    g_autofree char *rival = pair->timed == pair->baseline
                                 ? g_strdup("the old build")
                                 : g_strconcat("the build of ", pair->timed->run->night, NULL);
    EACH (const Series, series, duel->new->all) {
        const char *key = series->timing.key;
        Pace pace = duel_times_pace(duel, key);
        if ((pace != PACE_SLOWER && pace != PACE_FASTER) ||
            (!with_total && g_str_equal(key, SERIES_TOTAL)))
            continue;
        g_autofree char *judgement = g_strdup_printf(
            "%s than %s on the same card", pace == PACE_SLOWER ? "slower" : "faster", rival);
        add(pair, pace == PACE_SLOWER ? LEVEL_DRIFT : LEVEL_NOTE, series_find(duel->old, key),
            series, judgement);
    }
}

static void judge_by_history(const ResultPair *pair, const DuelTimes *duel) {
    const Rules *rules = pair->tonight->rules;
    g_autoptr(SeriesSet) tonight = series_gather(pair->tonight->samples, rules, CARD_CAPPED);
    if (!tonight->all->len)
        return;
    g_autoptr(SeriesSet) baseline = series_gather(pair->timed->samples, rules, CARD_CAPPED);
    bool rebuilt = result_is_rebuilt(pair->tonight, pair->timed);
    EACH (const Series, after, tonight->all) {
        const Series *before = series_find(baseline, after->timing.key);
        Pace pace = duel_times_pace(duel, after->timing.key);
        if (!before || pace == PACE_SLOWER || pace == PACE_FASTER)
            continue;
        Pace history = screen(before, after);
        if (history == PACE_SLOWER)
            judge_suspect(pair, before, after, pace);
        else if (history == PACE_FASTER && (!after->timing.printed || rebuilt))
            add(pair, LEVEL_NOTE, before, after, "faster than the baseline");
        else if (!after->timing.printed &&
                 sigmas * series_spread(before) > unstable_margin * before->timing.value)
            add(pair, LEVEL_NOTE, before, after, "too unstable to judge");
    }
}

static bool has_kernel_times(const Result *result) {
    const Trace *trace = result_trace(result);
    if (trace)
        EACH (const Kernel, kernel, trace->kernels)
            if (kernel->median_ns > 0)
                return true;
    return false;
}

static const char *why_undecided(const Result *duel) {
    if (!duel || !duel->duel_old->len)
        return "the old build could not be run beside it";
    CardCondition worst = CARD_FREE;
    for (int own = 0; own < 2; own++) {
        EACH (const Sample, sample, (own ? duel->duel_new : duel->duel_old)) {
            if (sample->status != STATUS_PASSED)
                return "the old build no longer passes";
            worst = MAX(worst, sample_condition(sample));
        }
    }
    return worst == CARD_SHARED ? "another process was using the card"
           : worst == CARD_HOT  ? "the card was hot, and its clock did not hold still"
                                : "the runs scatter too widely to rule out a slowdown";
}

static void doubt_uncompared(const ResultPair *pair) {
    const Result *tonight = pair->tonight, *timed = pair->timed;
    const Trace *trace = result_trace(tonight);
    const char *reason = NULL;
    if (trace && trace->kernels->len && !has_kernel_times(tonight) && has_kernel_times(timed))
        reason = "the trace has none";
    else if (drift_duel_need(tonight, timed).traced &&
             !(pair->duel && drift_duel_is_decided(pair->duel, true)))
        reason = why_undecided(pair->duel);
    ResultPair against_timed = *pair;
    against_timed.baseline = timed;
    if (reason)
        doubt_edit(&against_timed, "kernels' times", "%s", reason);
}

void judge_timing(const ResultPair *pair) {
    if (!result_has_real_times(pair->tonight) || !result_has_real_times(pair->timed))
        return;
    note_poor_card(pair);
    bool rebuilt = result_is_rebuilt(pair->tonight, pair->timed);
    g_autoptr(DuelTimes) duel = duel_times_new(rebuilt ? pair->duel : NULL, pair->tonight->rules);
    guint first = pair->findings->len;
    judge_by_duel(pair, duel);
    judge_by_history(pair, duel);
    abridge(pair->findings, first);
    doubt_uncompared(pair);
}

/* A duel of Python lessons takes minutes, so it is kept for an edit that leaves the results right
 * and a kernel new or suspect. */
static bool is_worth_a_slow_duel(const Result *tonight, const SeriesSet *before,
                                 const SeriesSet *after) {
    EACH (const Finding, finding, tonight->findings)
        if (finding->kind == KIND_RESULT && finding->level == LEVEL_DRIFT &&
            finding->size == SIZE_LARGE)
            return false;
    EACH (const Series, series, after->all) {
        const Series *known = series_find(before, series->timing.key);
        if (known ? screen(known, series) == PACE_SLOWER : !series->timing.printed)
            return true;
    }
    return false;
}

DuelNeed drift_duel_need(const Result *tonight, const Result *baseline) {
    DuelNeed need = {0};
    if (!baseline || !result_is_rebuilt(tonight, baseline) || !result_has_real_times(tonight) ||
        !result_has_real_times(baseline))
        return need;
    const Trace *then = result_trace(baseline);
    need.traced = has_kernel_times(tonight) && (!then || then->kernels->len);
    /* Any card will do to raise a suspicion, but a poor baseline can't lay one to rest. */
    bool poor = best_condition(baseline->samples) >= CARD_HOT;
    g_autoptr(SeriesSet) before = series_gather(baseline->samples, tonight->rules, CARD_SHARED);
    g_autoptr(SeriesSet) after = series_gather(tonight->samples, tonight->rules, CARD_SHARED);
    if (tonight->recipe && tonight->recipe->python && !is_worth_a_slow_duel(tonight, before, after))
        return (DuelNeed){0};
    EACH (const Series, series, after->all) {
        const Series *known = series_find(before, series->timing.key);
        need.plain |=
            series->timing.printed && known && (poor || screen(known, series) != PACE_EQUAL);
    }
    return need;
}

bool drift_duel_is_due(const Result *tonight, const Result *baseline, const Result *duel) {
    DuelNeed need = drift_duel_need(tonight, baseline);
    return (need.traced && !(duel && drift_duel_is_decided(duel, true))) ||
           (need.plain && !(duel && drift_duel_is_decided(duel, false)));
}

void drift_summarize_times(Result *result) {
    g_ptr_array_set_size(result->timings, 0);
    if (!result_has_real_times(result))
        return;
    g_autoptr(SeriesSet) set = series_gather(result->samples, result->rules, CARD_CAPPED);
    EACH (Series, series, set->all) {
        g_ptr_array_add(result->timings, g_memdup2(&series->timing, sizeof series->timing));
        series->timing = (Timing){0};
    }
}
