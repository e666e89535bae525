#include "flows/standing.h"

#include "base/each.h"
#include "drift/drift.h"
#include "flows/lessons.h"
#include "flows/unanswered.h"

/* Most drift is a few nights old, so this many are read before RECENT_NIGHTS are. */
enum { FIRST_LOOK = 6 };

Result *stored_result(Store *store, const char *run, const char *lesson, GError **error) {
    Result *result = NULL;
    if (store_result(store, run, lesson, &result, error) && !result)
        fail_input(error, "the database lacks the result of %s in run %s", lesson, run);
    return result;
}

static void update_state(Standing *standing) {
    const Result *result = standing->result;
    standing->state = state_of(result->status, result->verdict, result->known);
}

static void set_baseline(Standing *standing, Result *baseline) {
    standing->baseline = baseline;
    standing->has_baseline = true;
    g_ptr_array_unref(standing->causes);
    standing->causes = drift_causes(baseline, standing->result);
}

bool standing_judge(Store *store, Standing *standing, Result *baseline, const Result *previous,
                    GError **error) {
    Result *result = standing->result;
    set_baseline(standing, baseline);
    g_autoptr(Result) duel = NULL;
    bool rebuilt = result->build_key && baseline->build_key &&
                   !g_str_equal(result->build_key, baseline->build_key);
    if (rebuilt && !store_duel(store, result->lesson, standing_model(standing), result->build_key,
                               baseline->build_key, &duel, error))
        return false;
    drift_judge(result, &(Precedent){baseline, previous, duel});
    update_state(standing);
    return true;
}

/* A merge or an acceptance has moved the baseline since the result was judged. */
static bool judge_again(Store *store, const Cell *cell, Standing *standing, GError **error) {
    g_autoptr(Result) previous = NULL;
    if (g_str_equal(standing->result->run->id, cell->latest_run)) {
        g_autoptr(GPtrArray) last = store_history(store, cell->lesson, cell->model, 2, error);
        if (!last ||
            (last->len == 2 && !store_result(store, ((ResultSummary *)last->pdata[0])->run->id,
                                             cell->lesson, &previous, error)))
            return false;
    }
    Result *baseline = stored_result(store, cell->baseline_run, cell->lesson, error);
    return baseline && standing_judge(store, standing, baseline, previous, error);
}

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
    const char *lesson = standing->result->lesson;
    g_autoptr(Result) before = NULL;
    if (quiet && g_strcmp0(quiet->baseline_run, standing->baseline->run->id) == 0 &&
        !store_result(store, quiet->run->id, lesson, &before, error))
        return false;
    g_autoptr(Result) after = stored_result(store, first->run->id, lesson, error);
    if (!after)
        return false;
    g_autoptr(GPtrArray) causes = drift_causes(before ? before : standing->baseline, after);
    if (causes->len)
        standing->trigger = g_strdup(((Cause *)causes->pdata[0])->summary);
    return true;
}

static bool explain(const Workspace *workspace, const Cell *cell, Standing *standing,
                    GError **error) {
    standing->command = standing->acceptable
                            ? workspace_accept_command(workspace, (const Standing *[]){standing}, 1)
                            : workspace_run_command(workspace, cell->lesson, cell->kind);

    g_autoptr(GPtrArray) history =
        store_history(workspace->store, cell->lesson, cell->model, FIRST_LOOK, error);
    if (history && history->len == FIRST_LOOK &&
        (find_onset(history, cell, standing->result) == 0 ||
         !g_str_equal(standing->result->run->id, cell->latest_run))) {
        g_ptr_array_unref(history);
        history = store_history(workspace->store, cell->lesson, cell->model, RECENT_NIGHTS, error);
    }
    if (!history)
        return false;
    for (guint i = 0; i < history->len; i++)
        if (g_str_equal(((ResultSummary *)history->pdata[i])->run->id, standing->result->run->id))
            g_ptr_array_set_size(history, (int)i + 1);
    guint onset = find_onset(history, cell, standing->result);
    const ResultSummary *first = history->pdata[onset];
    bool beyond_sight = onset == 0 && history->len == RECENT_NIGHTS;
    standing->since = g_strconcat(first->run->night, beyond_sight ? " or earlier" : "", NULL);
    return !standing->baseline || standing->state == STATE_MISSING ||
           find_trigger(workspace->store, standing, onset ? history->pdata[onset - 1] : NULL, first,
                        error);
}

Standing *standing_load(const Workspace *workspace, const Cell *cell, const char *run, Depth depth,
                        GError **error) {
    Result *result = stored_result(workspace->store, run, cell->lesson, error);
    if (!result)
        return NULL;
    g_autoptr(Standing) standing = standing_new(result);
    standing->has_baseline = cell->baseline_run;
    standing->is_baseline = g_strcmp0(run, cell->baseline_run) == 0;

    if (standing->is_baseline) {
        if (standing->state != STATE_NEW)
            drift_judge(result, &(Precedent){.baseline = result});
        update_state(standing);
    } else if (cell->baseline_run && g_strcmp0(result->baseline_run, cell->baseline_run) != 0) {
        if (!judge_again(workspace->store, cell, standing, error))
            return NULL;
    } else if (cell->baseline_run && (depth == LOAD_EVERY || standing->state <= STATE_UNSURE)) {
        Result *baseline = stored_result(workspace->store, cell->baseline_run, cell->lesson, error);
        if (!baseline)
            return NULL;
        set_baseline(standing, baseline);
    }
    if (state_is_open(standing->state) && g_str_equal(run, cell->latest_run) &&
        !explain(workspace, cell, standing, error))
        return NULL;
    return g_steal_pointer(&standing);
}

/* The latest result, unless it is quiet only because it didn't look where an open one did. */
static Standing *load_current(const Workspace *workspace, const Cell *cell, Depth depth,
                              GError **error) {
    g_autoptr(Standing) latest = standing_load(workspace, cell, cell->latest_run, depth, error);
    if (!latest || state_is_open(latest->state))
        return g_steal_pointer(&latest);
    g_autoptr(GPtrArray) runs = unanswered_runs(workspace->store, latest->result, error);
    if (!runs)
        return NULL;
    EACH (const char, run, runs) {
        g_autoptr(Standing) earlier = standing_load(workspace, cell, run, depth, error);
        if (!earlier)
            return NULL;
        if (state_is_open(earlier->state))
            return explain(workspace, cell, earlier, error) ? g_steal_pointer(&earlier) : NULL;
    }
    return g_steal_pointer(&latest);
}

static bool has_left(const GPtrArray *lessons, const char *name) {
    EACH (const Lesson, lesson, lessons)
        if (g_str_equal(lesson->name, name))
            return false;
    return lessons->len > 0;
}

static GPtrArray *load_all(const Workspace *workspace, const GPtrArray *cells, Depth depth,
                           GError **error) {
    g_autoptr(GPtrArray) standings = standings_new();
    g_autoptr(GPtrArray) lessons = NULL;
    EACH (const Cell, cell, cells) {
        if (!cell->baseline_run && workspace->has_course &&
            course_covers(workspace->course, NULL, cell->lesson)) {
            if (!lessons && !(lessons = course_lessons(workspace->course, NULL, error)))
                return NULL;
            if (has_left(lessons, cell->lesson))
                continue;
        }
        Standing *standing = load_current(workspace, cell, depth, error);
        if (!standing)
            return NULL;
        g_ptr_array_add(standings, standing);
    }
    return g_steal_pointer(&standings);
}

GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, Depth depth,
                          GError **error) {
    if (!store_begin_reading(workspace->store, error))
        return NULL;
    GPtrArray *standings = load_all(workspace, cells, depth, error);
    store_rollback(workspace->store);
    return standings;
}

GPtrArray *standings_named(const Workspace *workspace, char **names, const char *model,
                           GError **error) {
    g_autoptr(GPtrArray) cells = workspace_cells(workspace, names, model, error);
    return cells ? standings_load(workspace, cells, LOAD_OPEN, error) : NULL;
}
