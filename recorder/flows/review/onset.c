#include "flows/review/onset.h"

#include "base/each.h"
#include "drift/drift.h"

/* Most drift is a few nights old, so this many are read before RECENT_NIGHTS are. */
enum { FIRST_LOOK = 6 };

static bool has_timing_drift(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_TIMING && finding->level == LEVEL_DRIFT)
            return true;
    return false;
}

/* The index of the first of the unbroken open nights that end the history. */
static guint find_onset(const GPtrArray *history, const Cell *cell, const Result *latest) {
    /* A slowdown that is judged by history starts as "unsure". */
    State mildest = has_timing_drift(latest) ? STATE_UNSURE : STATE_DRIFT;
    guint onset = history->len - 1;
    for (; onset > 0; onset--) {
        const ResultSummary *before = history->pdata[onset - 1];
        if (state_of(before->status, before->verdict, before->known) > mildest ||
            g_strcmp0(before->baseline_run, cell->baseline_run) != 0)
            break;
    }
    return onset;
}

/* What changed on the night that the drift began says more than all that has changed since the
 * baseline, most of which came and did no harm. */
static bool find_trigger(Store *store, Standing *standing, const ResultSummary *quiet,
                         const ResultSummary *first, GError **error) {
    const char *lesson = standing->result->lesson_id;
    g_autoptr(Result) before = NULL;
    if (quiet && g_strcmp0(quiet->baseline_run, standing->baseline->run->id) == 0 &&
        !store_result(store, quiet->run->id, lesson, &before, error))
        return false;
    g_autoptr(Result) after = store_get_result(store, first->run->id, lesson, error);
    if (!after)
        return false;
    g_autoptr(GPtrArray) causes = drift_causes(before ? before : standing->baseline, after);
    if (causes->len) {
        standing->trigger = g_strdup(((Cause *)causes->pdata[0])->summary);
        standing->trigger_is_own = ((Cause *)causes->pdata[0])->own;
    }
    return true;
}

/* The cell's recent results up to the standing's own; empty where that is older still. */
static GPtrArray *history_up_to(Store *store, const Cell *cell, const Run *run, int limit,
                                GError **error) {
    GPtrArray *history = store_history(store, cell->lesson_id, cell->model, limit, error);
    for (guint i = history ? history->len : 0; i-- > 0;)
        if (store_is_retracted(store, ((ResultSummary *)history->pdata[i])->run->id))
            g_ptr_array_remove_index(history, i);
    while (history && history->len &&
           run_compare(((ResultSummary *)history->pdata[history->len - 1])->run, run))
        g_ptr_array_remove_index(history, history->len - 1);
    return history;
}

bool standing_explain(const Workspace *workspace, const Cell *cell, Standing *standing,
                      GError **error) {
    if (standing_waits(standing))
        standing->command = workspace_settle_command(workspace, standing);
    if (!state_is_open(standing->state))
        return true;
    const Result *result = standing->result;
    g_autoptr(GPtrArray) history =
        history_up_to(workspace->store, cell, result->run, FIRST_LOOK, error);
    if (history && (!history->len || find_onset(history, cell, result) == 0)) {
        g_ptr_array_unref(history);
        history = history_up_to(workspace->store, cell, result->run, RECENT_NIGHTS, error);
    }
    if (!history)
        return false;
    if (!history->len) {
        standing->since = g_strconcat(result->run->night, " or earlier", NULL);
        return true;
    }
    guint onset = find_onset(history, cell, result);
    const ResultSummary *first = history->pdata[onset];
    bool beyond_sight = onset == 0 && history->len == RECENT_NIGHTS;
    standing->since = g_strconcat(first->run->night, beyond_sight ? " or earlier" : "", NULL);
    return !standing->baseline || standing->state == STATE_MISSING ||
           find_trigger(workspace->store, standing, onset ? history->pdata[onset - 1] : NULL, first,
                        error);
}
