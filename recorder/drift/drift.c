#include "base/each.h"
#include "drift/rules.h"

static bool has_passing_round(const Result *result) {
    bool plain = false, traced = !result_trace(result);
    EACH (const Sample, sample, result->samples)
        *(sample->trace ? &traced : &plain) |= sample->status == STATUS_PASSED;
    return plain && traced;
}

static bool failed_inspection(const Result *result) {
    return result->status == STATUS_FAILED && result->inspections->len && has_passing_round(result);
}

/* The ways in which a result went wrong, as a set of strings. Its output is compared apart. */
static GHashTable *faults_of(const Result *result, bool with_calls, bool with_tools) {
    GHashTable *faults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const Sample, sample, result->samples) {
        if (!outcome_succeeded(&sample->outcome) && !result_hung_when_traced(result, sample))
            g_hash_table_add(
                faults, g_strdup_printf("%d %d", sample->outcome.ending, sample->outcome.code));
        if (with_calls && sample->trace)
            EACH (const CallError, failure, sample->trace->errors)
                g_hash_table_add(faults, g_strdup_printf("error %d", failure->code));
    }
    EACH (const Inspection, inspection, result->inspections)
        if (with_tools && inspection->findings > 0)
            g_hash_table_add(faults, g_strdup(inspection->tool));
    return faults;
}

/* Only what the baseline could have seen counts as new. */
static bool fails_anew(const Result *baseline, const Result *tonight) {
    bool calls = result_trace(baseline), tools = baseline->inspections->len;
    g_autoptr(GHashTable) accepted = faults_of(baseline, calls, tools);
    g_autoptr(GHashTable) found = faults_of(tonight, calls, tools);
    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    for (void *fault; g_hash_table_iter_next(&each, &fault, NULL);)
        if (!g_hash_table_contains(accepted, fault))
            return true;
    return false;
}

/* Returns whether the two results ended alike enough for their outputs to be compared. */
static bool judge_status(const ResultPair *pair) {
    const Result *baseline = pair->baseline, *tonight = pair->tonight;
    if (baseline->status == tonight->status) {
        if (status_is_failure(tonight->status) && fails_anew(baseline, tonight))
            findings_add(pair->findings, KIND_STATUS, LEVEL_DRIFT, "it fails in another way: %s",
                         tonight->reason ? tonight->reason : status_names[tonight->status]);
        return true;
    }
    /* An accepted failure that comes and goes, or that only --sanitize finds, may stay away. */
    bool expected = tonight->status == STATUS_PASSED && status_is_failure(baseline->status) &&
                    !pair->rebuilt && has_passing_round(baseline) &&
                    !(failed_inspection(baseline) && tonight->inspections->len);
    findings_add(pair->findings, KIND_STATUS, expected ? LEVEL_NOTE : LEVEL_DRIFT, "%s -> %s%s%s",
                 status_names[baseline->status], status_names[tonight->status],
                 expected || tonight->reason ? ": " : "",
                 expected          ? "the accepted failure doesn't show in every run"
                 : tonight->reason ? tonight->reason
                                   : "");
    if (failed_inspection(tonight) && !baseline->inspections->len && !pair->rebuilt)
        findings_add(pair->findings, KIND_STATUS, LEVEL_NOTE,
                     "the baseline had no sanitizer pass, so it may have had this fault too");
    return !expected && baseline->samples->len && tonight->samples->len;
}

/* A night with no complete trace must not close the drift that the last complete one shows. */
static void carry_open_drift(const ResultPair *pair) {
    const Result *traced = pair->traced;
    if (!traced || traced->run->order < pair->baseline->run->order ||
        result_is_rebuilt(pair->tonight, traced))
        return;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GPtrArray) doubts = doubts_new();
    ResultPair earlier = *pair;
    earlier.tonight = traced;
    earlier.findings = findings;
    earlier.doubts = doubts;
    /* Whether a race excused that night's results rests on its output, which is not at hand. */
    if (!race_may_be_excused(&earlier) || traced->verdict != VERDICT_UNSURE ||
        g_strcmp0(traced->baseline_run, pair->baseline->run->id))
        judge_values(&earlier);
    excuse_sum_order(&earlier);
    judge_launches(&earlier);
    for (guint i = 0; i < findings->len;)
        if (((Finding *)findings->pdata[i])->level == LEVEL_DRIFT)
            g_ptr_array_add(pair->findings, g_ptr_array_steal_index(findings, i));
        else
            i++;
}

/* An edit, under a toolkit whose tracer has worked, after which there is nothing to trace. */
static bool left_the_gpu(const ResultPair *pair) {
    const Result *baseline = pair->baseline, *tonight = pair->tonight;
    const Trace *trace = result_trace(tonight);
    return baseline->recipe && tonight->recipe && trace->state == TRACE_ABSENT &&
           !g_strcmp0(trace->reason, TRACE_SILENT) &&
           g_strcmp0(baseline->recipe->identity, tonight->recipe->identity) != 0 &&
           !g_strcmp0(baseline->run->environment.toolkit, tonight->run->environment.toolkit);
}

static void judge_coverage(const ResultPair *pair) {
    bool then = result_has_complete_trace(pair->baseline),
         now = result_has_complete_trace(pair->tonight);
    const Trace *trace = result_trace(pair->tonight);
    if (then && !now) {
        carry_open_drift(pair);
        if (trace && pair->tonight->status == STATUS_PASSED && left_the_gpu(pair))
            findings_add(pair->findings, KIND_LAUNCH, LEVEL_DRIFT, "it no longer uses the GPU");
        else if (trace && pair->tonight->status == STATUS_PASSED)
            findings_add(pair->findings, KIND_RESULT, LEVEL_UNSURE,
                         "results and launches are not compared: the trace is %s (%s)",
                         trace_state_names[trace->state], trace->reason);
    } else if (now && !then && (trace->kernels->len || trace->copies->len)) {
        findings_add(pair->findings, KIND_RESULT, LEVEL_UNSURE,
                     "the baseline has no complete trace; accept this result to watch its results "
                     "and kernels");
        doubt_edit(pair, "results", "the baseline has no complete trace");
    }
}

static void judge_behaviour(const ResultPair *pair) {
    const Result *tonight = pair->tonight, *baseline = pair->baseline;
    bool comparable = judge_status(pair);
    /* What a lesson has printed when it is stopped is a matter of chance. */
    const Sample *shown = result_shown_sample(tonight);
    bool stopped = shown && (shown->outcome.ending == ENDING_TIMED_OUT ||
                             shown->outcome.ending == ENDING_FLOODED);
    if (comparable && shown && baseline->samples->len && !stopped) {
        judge_output(pair);
        judge_values(pair);
        excuse_sum_order(pair); /* before the drift of an earlier night is carried over */
        judge_coverage(pair);
        excuse_race(pair);
        judge_launches(pair);
        judge_timing(pair);
    }
    if (tonight->status != STATUS_BUILD_FAILED && baseline->status != STATUS_BUILD_FAILED)
        judge_build(pair);
    else if (tonight->status == baseline->status && g_strcmp0(tonight->reason, baseline->reason))
        findings_add(pair->findings, KIND_BUILD, LEVEL_DRIFT, "it fails for another reason: %s",
                     tonight->reason ? tonight->reason : "unknown");
}

static Level gravest_level(const GPtrArray *findings) {
    Level level = LEVEL_NOTE;
    EACH (const Finding, finding, findings)
        level = MAX(level, finding->level);
    return level;
}

/* Where another traced run finished, or CUPTI had no part, the hang may be the lesson's own. */
static void doubt_hang(Result *tonight) {
    if (tonight->run->kind == RUN_GPU && !result_has_complete_trace(tonight))
        return;
    EACH (const Sample, sample, tonight->samples)
        if (result_hung_when_traced(tonight, sample))
            doubts_add(tonight->doubts, DOUBT_REPEATS, "a traced run hung",
                       "a traced run was stopped at the time limit, though other runs finished");
}

static void note_conditions(Result *tonight, bool has_baseline) {
    doubt_hang(tonight);
    EACH (const Inspection, inspection, tonight->inspections)
        if (inspection->findings == UNKNOWN) {
            g_autofree char *gap = inspection_gap(inspection);
            findings_add(tonight->findings, KIND_BUILD, LEVEL_NOTE, "%s", gap);
        }
    if (tonight->unpinned)
        findings_add(tonight->findings, KIND_RESULT, LEVEL_NOTE, "its seeds are not pinned: %s",
                     tonight->unpinned);
    if (tonight->unconfirmed && tonight->status == STATUS_PASSED &&
        gravest_level(tonight->findings) == LEVEL_NOTE)
        findings_add(tonight->findings, KIND_STATUS, has_baseline ? LEVEL_UNSURE : LEVEL_NOTE,
                     "one run went wrong beside other lessons, and was made again alone: %s",
                     tonight->unconfirmed);
}

void drift_judge(Result *tonight, const Precedent *precedent) {
    const Result *baseline = precedent->baseline;
    g_ptr_array_set_size(tonight->findings, 0);
    g_clear_pointer(&tonight->baseline_run, g_free);
    g_clear_pointer(&tonight->timing_run, g_free);
    tonight->verdict = VERDICT_NEW;
    tonight->known = false;
    doubt_repeats(tonight);
    if (!baseline) {
        note_conditions(tonight, false);
        return;
    }
    tonight->baseline_run = g_strdup(baseline->run->id);
    if (precedent->timing_baseline)
        tonight->timing_run = g_strdup(precedent->timing_baseline->run->id);
    ResultPair pair = {baseline,
                       tonight,
                       precedent->previous,
                       precedent->traced,
                       drift_duel(tonight, precedent),
                       result_is_rebuilt(tonight, baseline),
                       tonight->findings,
                       tonight->doubts,
                       drift_timing_baseline(precedent)};
    if (!g_str_equal(baseline->run->id, tonight->run->id) ||
        !g_str_equal(baseline->lesson_id, tonight->lesson_id))
        judge_behaviour(&pair);
    else if (status_is_failure(tonight->status) && !status_is_failure(baseline->status))
        judge_status(&pair); /* the rules have come to fail a baseline that passed */

    note_conditions(tonight, !g_str_equal(baseline->run->id, tonight->run->id));

    Level level = gravest_level(tonight->findings);
    tonight->verdict = level == LEVEL_DRIFT    ? VERDICT_DRIFT
                       : level == LEVEL_UNSURE ? VERDICT_UNSURE
                                               : VERDICT_SAME;
    tonight->known = status_is_failure(tonight->status) && level != LEVEL_DRIFT;
}
