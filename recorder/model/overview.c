#include "model/overview.h"

#include "base/each.h"

const char *const state_names[] = {"failing", "missing", "drift", "unsure",  "known", "skipped",
                                   "built",   "new",     "same",  "retired", NULL};

State state_of(Status status, Verdict verdict, bool known) {
    if (status_is_failure(status) && !known)
        return STATE_FAILING;
    if (status == STATUS_MISSING)
        return verdict == VERDICT_DRIFT ? STATE_MISSING : STATE_RETIRED;
    if (verdict == VERDICT_DRIFT)
        return STATE_DRIFT;
    if (status_is_failure(status))
        return STATE_KNOWN;
    if (verdict == VERDICT_UNSURE)
        return STATE_UNSURE;
    if (status != STATUS_PASSED)
        return status == STATUS_SKIPPED ? STATE_SKIPPED : STATE_BUILT;
    return verdict == VERDICT_NEW ? STATE_NEW : STATE_SAME;
}

bool state_is_open(State state) {
    return state <= STATE_DRIFT;
}

Standing *standing_new(Result *result, DiffMaker diff_maker) {
    Standing *standing = g_new(Standing, 1);
    *standing = (Standing){.result = result,
                           .diff_maker = diff_maker,
                           .acceptable = result_can_be_baseline(result),
                           .state = state_of(result->status, result->verdict, result->known),
                           .causes = g_ptr_array_new()};
    return standing;
}

void standing_free(Standing *standing) {
    result_free(standing->result);
    g_clear_pointer(&standing->baseline, result_free);
    g_ptr_array_unref(standing->causes);
    g_free(standing->revision);
    g_clear_pointer(&standing->unfinished, run_unref);
    g_strfreev(standing->obsoletes);
    g_free(standing->since);
    g_free(standing->trigger);
    g_free(standing->command);
    g_free(standing->outdated);
    g_free(standing);
}

GPtrArray *standings_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)standing_free);
}

const char *standing_model(const Standing *standing) {
    return standing->result->run->environment.model;
}

const char *standing_headline(const Standing *standing) {
    const Result *result = standing->result;
    const Finding *gravest = NULL;
    EACH (const Finding, finding, result->findings)
        if (!gravest || finding->level > gravest->level)
            gravest = finding;
    if (gravest && (gravest->level != LEVEL_NOTE || !result->reason))
        return gravest->summary;
    return result->reason ? result->reason : status_names[result->status];
}

ExitCode standings_exit_code(const GPtrArray *standings) {
    ExitCode code = EXIT_QUIET;
    EACH (const Standing, standing, standings)
        code = exit_code_worse(code, result_exit_code(standing->result));
    return code;
}

Standing *overview_cell(const Overview *overview, guint row, guint column) {
    return overview->matrix[row * overview->models->len + column];
}

guint overview_count(const Overview *overview, State state) {
    guint count = 0;
    EACH (const Standing, standing, overview->standings)
        count += standing->state == state;
    return count;
}

char *overview_headline(const Overview *overview) {
    guint open = 0;
    EACH (const Group, group, overview->groups)
        open += group->standings->len;
    if (open)
        return g_strdup_printf("%u %s a decision", open,
                               open == 1 ? "result needs" : "results need");
    return g_strdup(overview->standings->len ? "No open drift" : "Nothing has been recorded");
}

const Timing *entry_timing(const HistoryEntry *entry, const char *key) {
    EACH (const Timing, timing, entry->timings)
        if (g_str_equal(timing->key, key))
            return timing;
    return NULL;
}

static bool is_subject(const Timing *timing, const GPtrArray *findings) {
    if (findings)
        EACH (const Finding, finding, findings)
            if (g_strcmp0(finding->subject, timing->key) == 0)
                return true;
    return false;
}

static int by_interest(const void *left, const void *right, void *findings) {
    const Timing *a = *(Timing *const *)left, *b = *(Timing *const *)right;
    int order = is_subject(b, findings) - is_subject(a, findings);
    if (order || a->printed || b->printed)
        return order ? order : a->printed - b->printed;
    return (a->value < b->value) - (a->value > b->value);
}

GPtrArray *timeline_series(const Timeline *timeline, const GPtrArray *findings) {
    GPtrArray *series = g_ptr_array_new();
    for (guint i = timeline->entries->len; i-- > 0 && !series->len;) {
        const HistoryEntry *entry = timeline->entries->pdata[i];
        g_ptr_array_extend(series, (GPtrArray *)entry->timings, NULL, NULL);
    }
    g_ptr_array_sort_with_data(series, by_interest, (void *)findings);
    return series;
}
