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
    g_clear_pointer(&standing->sources, source_diff_free);
    g_free(standing->revision);
    g_clear_pointer(&standing->unfinished, run_unref);
    g_strfreev(standing->obsoletes);
    g_free(standing->since);
    g_free(standing->trigger);
    g_free(standing->command);
    g_free(standing->outdated);
    g_free(standing->thin);
    g_free(standing);
}

GPtrArray *standings_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)standing_free);
}

const char *standing_model(const Standing *standing) {
    return standing->result->run->environment.model;
}

bool standing_is_doubted(const Standing *standing) {
    return standing->result->doubts->len && !state_is_open(standing->state);
}

bool standing_waits(const Standing *standing) {
    return standing->result->doubts->len || state_is_open(standing->state);
}

bool standing_is_shown(const Standing *standing) {
    return standing_waits(standing) || standing->state == STATE_UNSURE;
}

const char *standing_word(const Standing *standing) {
    return standing_is_doubted(standing) ? "doubt" : state_names[standing->state];
}

const char *standing_headline(const Standing *standing) {
    const Result *result = standing->result;
    if (standing_is_doubted(standing))
        return ((const Doubt *)result->doubts->pdata[0])->summary;
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    const Finding *gravest = findings->len ? findings->pdata[0] : NULL;
    if (gravest && (gravest->level != LEVEL_NOTE || !result->reason))
        return gravest->summary;
    return result->reason ? result->reason : status_names[result->status];
}

static const Inspection *first_unfinished(const Result *result) {
    EACH (const Inspection, inspection, result->inspections)
        if (inspection->findings == UNKNOWN)
            return inspection;
    return NULL;
}

bool standing_has_remark(const Standing *standing) {
    return standing->state <= STATE_SKIPPED || first_unfinished(standing->result);
}

char *standing_remark(const Standing *standing) {
    return standing->state <= STATE_SKIPPED ? g_strdup(standing_headline(standing))
                                            : inspection_gap(first_unfinished(standing->result));
}

ExitCode standings_exit_code(const GPtrArray *standings) {
    ExitCode code = EXIT_QUIET;
    EACH (const Standing, standing, standings)
        code = exit_code_worse(code, result_exit_code(standing->result));
    return code;
}

bool standing_is_half_traced(const Standing *standing) {
    return standing->baseline && result_has_complete_trace(standing->baseline) !=
                                     result_has_complete_trace(standing->result);
}

Size standing_size(const Standing *standing) {
    return size_worse(result_size(standing->result),
                      standing_is_half_traced(standing) ? SIZE_UNKNOWN : SIZE_ROUNDING);
}

bool standing_is_rounding(const Standing *standing) {
    return standing->state == STATE_DRIFT && standing_size(standing) == SIZE_ROUNDING;
}

int standing_urgency(const Standing *standing) {
    int sizes = size_weight(SIZE_LARGE) + 1;
    if (standing_is_doubted(standing))
        return sizes * (STATE_KNOWN - STATE_UNSURE) + 1;
    return sizes * MAX(STATE_KNOWN - (int)standing->state, 0) +
           (standing->state == STATE_DRIFT ? size_weight(standing_size(standing)) : 0);
}

static int most_urgent_first(const void *left, const void *right) {
    return standing_urgency(*(Standing *const *)right) - standing_urgency(*(Standing *const *)left);
}

void standings_sort(GPtrArray *standings) {
    g_ptr_array_sort(standings, most_urgent_first);
}

Acceptance *acceptance_new(GPtrArray *standings) {
    Acceptance *acceptance = g_new(Acceptance, 1);
    *acceptance =
        (Acceptance){standings, g_ptr_array_new(), g_ptr_array_new(), true, g_ptr_array_new()};
    return acceptance;
}

void acceptance_free(Acceptance *acceptance) {
    g_ptr_array_unref(acceptance->taken);
    g_ptr_array_unref(acceptance->left_open);
    g_ptr_array_unref(acceptance->settled);
    g_ptr_array_unref(acceptance->standings);
    g_free(acceptance);
}

const Standing *comparison_worst(const Comparison *comparison) {
    const Standing *worst = NULL;
    EACH (const ModelGroup, group, comparison->groups)
        if (group->difference && (!worst || size_weight(standing_size(group->difference)) >
                                                size_weight(standing_size(worst))))
            worst = group->difference;
    return worst;
}

Standing *overview_cell(const Overview *overview, guint row, guint column) {
    return overview->matrix[row * overview->models->len + column];
}

guint standings_count_doubted(const GPtrArray *standings) {
    guint count = 0;
    EACH (const Standing, standing, standings)
        count += standing_is_doubted(standing);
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

const Timing *timings_find(const GPtrArray *timings, const char *key, guint *place) {
    for (guint step = 0; timings && step < timings->len; step++) {
        guint at = (*place + step) % timings->len;
        if (g_str_equal(((const Timing *)timings->pdata[at])->key, key))
            return timings->pdata[*place = at];
    }
    return NULL;
}

const GPtrArray *timeline_timings(const Timeline *timeline) {
    for (guint i = timeline->entries->len; i-- > 0;) {
        const HistoryEntry *entry = timeline->entries->pdata[i];
        if (entry->timings->len && !entry->retracted)
            return entry->timings;
    }
    return NULL;
}

const Timing *timeline_chief_series(const Timeline *timeline) {
    const GPtrArray *timings = timeline_timings(timeline);
    const Timing *chief = NULL;
    if (timings)
        EACH (const Timing, timing, timings)
            if (!chief || (!timing->printed && (chief->printed || timing->value > chief->value)))
                chief = timing;
    return chief;
}
