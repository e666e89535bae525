#include "flows/doubts.h"

#include "assess/inspections.h"
#include "assess/line_doubts.h"
#include "base/each.h"
#include "drift/drift.h"
#include "model/heads.h"

static bool was_traced_before(const Result *result, const Precedents *precedents) {
    const Result *earlier[] = {precedents->baseline, precedents->previous, precedents->traced};
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++)
        if (earlier[i] && result_has_complete_trace(earlier[i]) &&
            !result_is_rebuilt(result, earlier[i]))
            return true;
    return false;
}

static void doubt_trace(Result *result, const Precedents *precedents) {
    const Trace *trace = result_trace(result);
    if (!trace || result_has_complete_trace(result) || result->run->kind != RUN_GPU ||
        was_traced_before(result, precedents))
        return;
    /* A program with no kernels may have no use for CUDA. */
    if (!g_strcmp0(trace->reason, TRACE_SILENT) && !(result->build && result->build->usage->len))
        return;
    const char *reason = trace->reason ? trace->reason : trace_state_names[trace->state];
    /* No trace shows what an edit does to the results, so each edit asks again. */
    g_autofree char *evidence =
        g_strjoin(" ", reason, result->recipe ? result->recipe->identity : NULL, NULL);
    doubts_add(result->doubts, DOUBT_UNTRACED, evidence,
               "it was never traced to its end, so its results and kernels are not watched: %s",
               reason);
}

/* Whether tonight has had the chance to raise this doubt of the night before again. */
static bool has_looked_again(const Result *result, const Result *previous, const Doubt *doubt) {
    g_autofree char *then = result_revision(previous), *now = result_revision(result);
    bool changed = result->status == STATUS_PASSED &&
                   (!g_str_equal(then, now) || result_is_rebuilt(result, previous));
    switch (doubt->kind) {
    case DOUBT_REPEATS: /* it showed by chance, so runs that agree disprove nothing */
        return false;
    case DOUBT_LINE:
        return changed;
    case DOUBT_NONFINITE:
    case DOUBT_RACE:
        return changed && result_trace(result);
    case DOUBT_SANITIZER:
        return inspections_revisit(result, doubt);
    case DOUBT_UNCOMPARED:
        return changed || result_has_complete_trace(result);
    case DOUBT_UNTRACED:
        break;
    }
    return true;
}

bool doubts_drop_cleared(Store *store, Result *result, GError **error) {
    g_autoptr(Decision) decision = NULL;
    if (result->doubts->len &&
        !store_holding_decision(store, result->lesson_id, result->run->environment.model, &decision,
                                error))
        return false;
    if (decision)
        doubts_remove(result->doubts, decision->cleared);
    return true;
}

static void raise_doubts(Result *result, const Precedents *precedents) {
    doubt_printed_lines(result, drift_steady_text);
    drift_doubt_values(result);
    doubt_inspections(result);
    doubt_trace(result, precedents);
    /* Clearing a first night's doubt must not excuse a later departure from the baseline. */
    if (result->unconfirmed)
        doubts_add(
            result->doubts, DOUBT_REPEATS,
            result->baseline_run ? "beside other lessons" : "beside others, with no baseline",
            "one run went wrong beside other lessons, and none did alone: %s", result->unconfirmed);
}

void doubts_update(Result *result, const Precedents *precedents) {
    const Result *previous = precedents->previous;
    /* A lesson that fails gets a person's attention without them. */
    if (result->status != STATUS_PASSED)
        g_ptr_array_set_size(result->doubts, 0);
    if (previous && result->status != STATUS_MISSING)
        EACH (const Doubt, doubt, previous->doubts)
            if (!has_looked_again(result, previous, doubt))
                doubts_add_copy(result->doubts, doubt);
    if (result->status == STATUS_PASSED)
        raise_doubts(result, precedents);
    /* Where the store can't be read, they stay open. */
    if (precedents->store)
        doubts_drop_cleared(precedents->store, result, NULL);
}
