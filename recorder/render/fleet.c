#include "render/fleet.h"

#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"

static const char *const gap_names[] = {"none",        "not-submitted", "never-started",
                                        "wrong-model", "timed-out",     "requeued",
                                        "cancelled",   "failed",        NULL};

static json_t *printable_or_null(const char *text) {
    g_autofree char *printable = text ? text_printable(text, -1) : NULL;
    return printable ? json_string(printable) : json_null();
}

static json_t *lesson_json(const Result *result) {
    return json_pack("{ss ss ss so ss?}", "name", result->lesson, "status",
                     status_names[result->status], "verdict", verdict_names[result->verdict],
                     "drift", findings_json(result->findings, LEVEL_DRIFT), "transcript",
                     result->transcript);
}

static json_t *job_json(const JobOutcome *outcome) {
    json_t *lessons = json_array();
    EACH (Result, result, outcome->results)
        json_array_append_new(lessons, lesson_json(result));
    json_t *gap = outcome->gap ? json_pack("{ss ss so}", "kind", gap_names[outcome->gap], "reason",
                                           outcome->reason, "log", printable_or_null(outcome->log))
                               : NULL;
    const Run *run = outcome->run;
    return json_pack("{ss ss ss? so? ss? so? so}", "model", outcome->model, "gres", outcome->gres,
                     "job", outcome->job, "gap", gap, "run", run ? run->id : NULL, "device",
                     run ? json_pack("{ss}", "model", run->environment.model) : NULL, "lessons",
                     lessons);
}

static void print_open_result(const Result *result) {
    bool failed = status_is_failure(result->status);
    say("  %s: %s%s\n", result->lesson, failed ? status_names[result->status] : "drift",
        result_size_note(result));
    if (failed && result->reason)
        say("    %s\n", result->reason);
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        if (finding->level == LEVEL_DRIFT)
            say("    %s\n", text);
    }
}

void print_job(const JobOutcome *outcome) {
    if (outcome->results->len) {
        guint open = 0;
        EACH (Result, result, outcome->results)
            open += result_exit_code(result) != EXIT_QUIET;
        say("%s: %u lesson%s recorded, %u to look at (run %s)\n", outcome->run->environment.model,
            outcome->results->len, text_plural(outcome->results->len), open, outcome->run->id);
    }
    EACH (Result, result, outcome->results)
        if (result_exit_code(result) != EXIT_QUIET)
            print_open_result(result);
    if (outcome->gap)
        say("%s: GAP, %s: %s\n", outcome->model, gap_names[outcome->gap], outcome->reason);
    if (outcome->log)
        say("  its log is %s\n", outcome->log);
}

json_t *fleet_json(const char *night, const GArray *outcomes) {
    json_t *jobs = json_array();
    EACH_VALUE (const JobOutcome, outcome, outcomes)
        json_array_append_new(jobs, job_json(outcome));
    return json_pack("{ss so}", "night", night, "jobs", jobs);
}
