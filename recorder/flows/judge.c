#include "flows/judge.h"

#include "assess/assess.h"
#include "base/each.h"
#include "flows/doubts.h"
#include "flows/values/measure.h"

void precedents_clear(Precedents *precedents) {
    g_clear_pointer(&precedents->baseline, result_free);
    g_clear_pointer(&precedents->previous, result_free);
    g_clear_pointer(&precedents->traced, result_free);
    g_clear_pointer(&precedents->duel, result_free);
    g_clear_pointer(&precedents->reruns, g_ptr_array_unref);
    g_clear_pointer(&precedents->timing_baseline, result_free);
}

Precedent precedents_view(const Precedents *precedents) {
    return (Precedent){.baseline = precedents->baseline,
                       .previous = precedents->previous,
                       .duel = precedents->duel,
                       .traced = precedents->traced ? precedents->traced : precedents->previous,
                       .timing_baseline = precedents->timing_baseline};
}

bool judged_by_these_rules(const Result *result) {
    return !g_strcmp0(result->edition, RULES_EDITION);
}

bool judge_reopen(Store *store, Result *result, GError **error) {
    if (!store_load_outputs(store, result, error))
        return false;
    EACH (Sample, sample, result->samples)
        sample->assessed = judged_by_these_rules(result) || sample->output_omitted;
    assess_result(result);
    return true;
}

bool baseline_load(Store *store, const char *lesson_id, const char *model, Result **baseline,
                   GError **error) {
    g_autoptr(Decision) decision = NULL;
    if (!store_holding_decision(store, lesson_id, model, &decision, error))
        return false;
    if (!decision)
        return true;
    *baseline = store_get_result(store, decision->run, lesson_id, error);
    if (!*baseline || !judge_reopen(store, *baseline, error))
        return false;
    /* Better rules may fail a baseline. Nobody has accepted that failure, so it must not be known.
     */
    if (status_is_failure((*baseline)->status) && !decision->failure)
        (*baseline)->status = STATUS_PASSED;
    return true;
}

bool precedents_load_duel(Store *store, const Result *result, Precedents *precedents,
                          GError **error) {
    Precedent view = precedents_view(precedents);
    precedents->store = store;
    const char *key = view.baseline ? drift_duel_key(result, &view) : NULL;
    if (!key || !result->build_key || g_str_equal(key, result->build_key) ||
        !g_strcmp0(result->duel_key, key))
        return true;
    if (!store_duel(store, result->lesson_id, result->run->environment.model, result->build_key,
                    key, &precedents->duel, error))
        return false;
    if (precedents->duel)
        g_ptr_array_set_size(precedents->duel->samples, 0); /* spares loading their outputs */
    return !precedents->duel || store_load_outputs(store, precedents->duel, error);
}

static bool load_timing_baseline(Store *store, const Result *result, Precedents *precedents,
                                 GError **error) {
    g_autoptr(Decision) retiming = NULL;
    if (precedents->baseline &&
        !store_retiming(store, result->lesson_id, result->run->environment.model,
                        result->run->order, &retiming, error))
        return false;
    if (!retiming)
        return true;
    precedents->speed_up = retiming->speed_up;
    precedents->timing_baseline = store_get_result(store, retiming->run, result->lesson_id, error);
    return precedents->timing_baseline &&
           store_load_outputs(store, precedents->timing_baseline, error);
}

bool precedents_load(Store *store, const Result *result, Precedents *precedents, GError **error) {
    if (!store_earlier(store, result, 0, &precedents->previous, error) ||
        !load_timing_baseline(store, result, precedents, error))
        return false;
    bool traced_earlier = precedents->baseline && result_has_complete_trace(precedents->baseline) &&
                          precedents->previous && !result_has_complete_trace(precedents->previous);
    return (!traced_earlier ||
            store_earlier(store, result, COVERS_RESULTS, &precedents->traced, error)) &&
           precedents_load_duel(store, result, precedents, error);
}

bool judge_measure(Result *result, const Precedents *precedents) {
    const Result *baseline = precedents->baseline, *previous = precedents->previous;
    Precedent view = precedents_view(precedents);
    const Result *duel = drift_duel(result, &view);
    g_autoptr(GPtrArray) old_build = g_ptr_array_new();
    if (duel)
        g_ptr_array_extend(old_build, duel->duel_old, NULL, NULL);
    if (precedents->reruns)
        g_ptr_array_extend(old_build, precedents->reruns, NULL, NULL);
    /* A later night knows the values of a format-1 baseline by their new digests. */
    if (previous && !baseline->edition && !result_is_rebuilt(previous, baseline))
        g_ptr_array_extend(old_build, previous->samples, NULL, NULL);
    return measure_changes(precedents->store, result, baseline, old_build);
}

/* Quiet nights lack the repeats to take the place of a retracted baseline, but they still know what
 * the lesson did. Returns how the result differs from the last of them, or NULL. */
static char *departure_from_quiet_night(Result *result, const Precedents *precedents) {
    Result *previous = precedents->previous;
    if (precedents->baseline || !previous || !precedents->store ||
        result->status != STATUS_PASSED || previous->status != STATUS_PASSED ||
        previous->verdict != VERDICT_SAME ||
        !store_is_retracted(precedents->store, previous->baseline_run) ||
        !store_load_outputs(precedents->store, previous, NULL))
        return NULL;
    drift_judge(result, &(Precedent){.baseline = previous});
    EACH (const Finding, finding, result->findings)
        if (finding->level == LEVEL_DRIFT)
            return g_strdup(finding->summary);
    return NULL;
}

void judge_provisionally(Result *result, const Precedents *precedents) {
    assess_result(result);
    g_autofree char *departure = departure_from_quiet_night(result, precedents);
    g_ptr_array_set_size(result->doubts, 0);
    if (departure)
        doubts_add(result->doubts, DOUBT_REPEATS, precedents->previous->run->id,
                   "its baseline was retracted, and it differs from the quiet night of %s: %s",
                   precedents->previous->run->night, departure);
    if (precedents->baseline)
        judge_measure(result, precedents);
    Precedent view = precedents_view(precedents);
    drift_judge(result, &view);
    g_free(result->edition);
    result->edition = g_strdup(RULES_EDITION);
}

void judge(Result *result, const Precedents *precedents) {
    judge_provisionally(result, precedents);
    doubts_update(result, precedents);
}
