#include "render/night_report.h"

#include "base/each.h"
#include "base/text.h"
#include "model/overview.h"
#include "render/findings.h"
#include "render/progress.h"

#include <string.h>

enum { MOST_FINDINGS_SHOWN = 6, MOST_NAMES_SHOWN = 5, NAME_WIDTH = 200 };

/* Lessons that don't build for one reason. */
typedef struct {
    char *cause, *fix;
    GPtrArray *lessons; /* char * */
} Breakage;

struct NightReport {
    const Run *run;
    const char *evidence;
    void (*print)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    GPtrArray *lessons;        /* json_t */
    GPtrArray *breakages;      /* Breakage */
    GPtrArray *newly_drifting; /* char *: the lessons with drift that the night before lacked */
    bool drifts, check;
    guint agreements[AGREEMENT_UNKNOWN + 1];
    guint counts[STATE_RETIRED + 1];
    guint doubted;
    guint rounding;   /* of those that drift */
    char *transcript; /* the first */
    ExitCode code;
};

static void breakage_free(void *data) {
    Breakage *breakage = data;
    g_free(breakage->cause);
    g_free(breakage->fix);
    g_ptr_array_unref(breakage->lessons);
    g_free(breakage);
}

NightReport *night_report_new(const Run *run, bool json, bool check, const char *evidence) {
    NightReport *report = g_new(NightReport, 1);
    *report = (NightReport){.run = run,
                            .evidence = evidence,
                            .check = check,
                            .print = json ? say_aside : say,
                            .lessons = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref),
                            .breakages = g_ptr_array_new_with_free_func(breakage_free),
                            .newly_drifting = g_ptr_array_new_with_free_func(g_free)};
    const Environment *environment = &run->environment;
    report->print("%s of %s on %s%s%s%s%s\n", check ? "Check" : "Night", run->night,
                  model_label(environment->model), environment->driver ? ", driver " : "",
                  environment->driver ? environment->driver : "",
                  environment->toolkit ? ", CUDA " : "",
                  environment->toolkit ? environment->toolkit : "");
    return report;
}

void night_report_free(NightReport *report) {
    g_ptr_array_unref(report->lessons);
    g_ptr_array_unref(report->breakages);
    g_ptr_array_unref(report->newly_drifting);
    g_free(report->transcript);
    g_free(report);
}

static void note_breakage(NightReport *report, const Result *result, const char *fix) {
    Breakage *found = NULL;
    EACH (Breakage, breakage, report->breakages)
        if (!g_strcmp0(breakage->cause, result->reason))
            found = breakage;
    if (!found) {
        found = g_new(Breakage, 1);
        *found = (Breakage){g_strdup(result->reason), g_strdup(fix),
                            g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(report->breakages, found);
    }
    g_ptr_array_add(found->lessons, text_excerpt(result->lesson, NAME_WIDTH));
}

static const char *age_note(const NightReport *report, const Finding *finding) {
    if (finding->level != LEVEL_DRIFT || report->check)
        return "";
    return finding->was_there ? " [as on the night before]" : " [new tonight]";
}

/* The reason stands in for a finding about the status. */
static const char *status_age_note(const NightReport *report, const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_STATUS)
            return age_note(report, finding);
    return "";
}

static bool has_new_drift(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->level == LEVEL_DRIFT && !finding->was_there)
            return true;
    return false;
}

static json_t *drift_json(const Result *result) {
    json_t *array = findings_json(result->findings, LEVEL_DRIFT);
    g_autoptr(GPtrArray) sorted = findings_by_size(result->findings); /* with drift first */
    for (size_t i = 0; i < json_array_size(array); i++)
        json_object_set_new(json_array_get(array, i), "new",
                            json_boolean(!((const Finding *)sorted->pdata[i])->was_there));
    return array;
}

static char *agreement_text(const Result *result) {
    static const char *const verbs[] = {[AGREEMENT_AGREES] = "agrees with",
                                        [AGREEMENT_DIFFERS] = "differs from",
                                        [AGREEMENT_UNKNOWN] = "can't be compared with"};
    const char *remark = result->peer_remark;
    g_autofree char *text =
        g_strdup_printf("%s the %s%s%s", verbs[result->agreement], model_label(result->peer_model),
                        !remark                                 ? ""
                        : result->agreement == AGREEMENT_AGREES ? ", "
                                                                : ": ",
                        remark ? remark : "");
    return text_line(text);
}

static json_t *agreement_json(const Result *result) {
    static const char *const names[] = {[AGREEMENT_AGREES] = "agrees",
                                        [AGREEMENT_DIFFERS] = "differs",
                                        [AGREEMENT_UNKNOWN] = "not-comparable"};
    g_autofree char *text = result->agreement ? agreement_text(result) : NULL;
    return text ? json_pack("{ss ss ss}", "model", result->peer_model, "outcome",
                            names[result->agreement], "summary", text)
                : json_null();
}

static void print_lesson(const NightReport *report, const Result *result, const GPtrArray *causes) {
    g_autofree char *name = text_excerpt(result->lesson, NAME_WIDTH);
    progress_clear();
    report->print("  %-12s %-6s %s%s\n", status_names[result->status],
                  result->known ? "known" : verdict_names[result->verdict], name,
                  result_size_note(result));
    if (result->reason)
        report->print("      %s%s\n", result->reason, status_age_note(report, result));
    g_autofree char *agreement = result->agreement ? agreement_text(result) : NULL;
    if (agreement)
        report->print("      %s\n", agreement);
    if (result->build && result->build->retargeted && result->verdict == VERDICT_NEW)
        report->print("      %s\n", result->build->retargeted);
    guint shown = 0;
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings) {
        if ((finding->kind == KIND_STATUS && result->reason) || shown++ >= MOST_FINDINGS_SHOWN)
            continue;
        g_autofree char *text = finding_text(finding);
        report->print("      %s%s\n", text, age_note(report, finding));
    }
    if (shown > MOST_FINDINGS_SHOWN)
        report->print("      and %u more\n", shown - MOST_FINDINGS_SHOWN);
    if (result->speed_up > 0 && !report->check)
        report->print("      later nights are held to these times\n");
    EACH (const Doubt, doubt, result->doubts) {
        g_autofree char *text = doubt_text(doubt);
        report->print("      %s\n", text);
    }
    EACH (const Cause, cause, causes)
        report->print("      since the baseline, %s\n", cause->summary);
}

json_t *causes_json(const GPtrArray *causes) {
    json_t *array = json_array();
    EACH (const Cause, cause, causes)
        json_array_append_new(array,
                              json_pack("{ss ss}", "what", cause->what, "summary", cause->summary));
    return array;
}

static json_t *inspections_json(const Result *result) {
    json_t *array = json_array();
    EACH (const Inspection, inspection, result->inspections)
        json_array_append_new(array, json_pack("{ss so ss}", "tool", inspection->tool, "findings",
                                               inspection->findings == UNKNOWN
                                                   ? json_null()
                                                   : json_integer(inspection->findings),
                                               "report", inspection->report));
    return array;
}

static json_t *trace_json(const Trace *trace) {
    return !trace ? json_null()
                  : json_pack("{ss ss? si si}", "state", trace_state_names[trace->state], "reason",
                              trace->reason, "kernels", trace->kernels->len, "copies",
                              trace->copies->len);
}

void night_report_add(NightReport *report, const Result *result, const GPtrArray *causes,
                      const char *fix) {
    print_lesson(report, result, causes);
    g_autofree char *path =
        result->transcript
            ? g_build_filename(report->evidence ? report->evidence : "", result->transcript, NULL)
            : NULL;
    g_autofree char *transcript = path ? g_utf8_make_valid(path, -1) : NULL;
    g_ptr_array_add(
        report->lessons,
        json_pack("{ss ss ss? ss sb so so so so so ss? si so so ss? ss? so}", "name",
                  result->lesson, "status", status_names[result->status], "reason", result->reason,
                  "verdict", verdict_names[result->verdict], "known", result->known, "drift",
                  drift_json(result), "unsure", findings_json(result->findings, LEVEL_UNSURE),
                  "notes", findings_json(result->findings, LEVEL_NOTE), "doubts",
                  doubts_json(result->doubts), "causes", causes_json(causes), "baseline",
                  result->baseline_run, "runs", result->samples->len + result->duel_new->len,
                  "trace", trace_json(result_trace(result)), "sanitizer", inspections_json(result),
                  "fix", fix, "transcript", transcript, "comparison", agreement_json(result)));
    report->agreements[result->agreement]++;
    if (result->status == STATUS_BUILD_FAILED && result->reason)
        note_breakage(report, result, fix);
    if (!report->transcript)
        report->transcript = g_steal_pointer(&transcript);
    report->counts[state_of(result->status, result->verdict, result->known)]++;
    report->drifts |= result->verdict == VERDICT_DRIFT;
    if (has_new_drift(result))
        g_ptr_array_add(report->newly_drifting, text_excerpt(result->lesson, NAME_WIDTH));
    report->doubted += result->doubts->len > 0;
    report->rounding += result_size(result) == SIZE_ROUNDING;
    report->code = exit_code_worse(report->code, result_exit_code(result));
}

static void print_names(const NightReport *report, const GPtrArray *names) {
    for (guint i = 0; i < MIN(names->len, MOST_NAMES_SHOWN); i++)
        report->print("%s %s", i ? "," : "", (char *)names->pdata[i]);
    report->print(names->len > MOST_NAMES_SHOWN ? " and others\n" : "\n");
}

static void print_breakages(const NightReport *report) {
    EACH (const Breakage, breakage, report->breakages) {
        guint count = breakage->lessons->len;
        report->print("\n%u lesson%s did not build: %s\n ", count, text_plural(count),
                      breakage->cause);
        print_names(report, breakage->lessons);
        if (breakage->fix)
            report->print("  Fix: %s\n", breakage->fix);
    }
}

static void summarize_check(const NightReport *report) {
    const guint *counts = report->agreements;
    report->print(". Nothing was recorded.\n");
    if (counts[AGREEMENT_NONE] < report->lessons->len)
        report->print(
            "With no baseline on %s, against the course's other models: %u in agreement, %u not, and %u with no comparison.\n",
            model_label(report->run->environment.model), counts[AGREEMENT_AGREES],
            counts[AGREEMENT_DIFFERS], counts[AGREEMENT_UNKNOWN]);
}

void night_report_summarize(const NightReport *report) {
    progress_clear();
    print_breakages(report);
    report->print("\n%u lesson%s", report->lessons->len, text_plural(report->lessons->len));
    const char *separator = ": ";
    for (State state = 0; state <= STATE_RETIRED; state++) {
        if (report->counts[state])
            report->print("%s%u %s", separator, report->counts[state], state_names[state]);
        separator = report->counts[state] ? ", " : separator;
    }
    if (report->doubted)
        report->print("; %u of them in doubt", report->doubted);
    if (report->check) {
        summarize_check(report);
        return;
    }
    report->print(". Run %s.\n", report->run->id);
    if (report->newly_drifting->len) {
        report->print("New drift tonight:");
        print_names(report, report->newly_drifting);
    } else if (report->drifts) {
        report->print("None of the drift is new tonight.\n");
    }
    if (report->run->kind == RUN_BUILD)
        report->print("Nothing ran: these lessons were only built.\n");
    if (report->run->kind == RUN_HOST)
        report->print("No GPU was used, so none of this counts as GPU evidence.\n");
    if (report->transcript)
        report->print("Transcript%s %s\n", report->lessons->len == 1 ? ":" : "s, such as",
                      report->transcript);
    if (report->code != EXIT_QUIET || report->doubted)
        report->print("Next: `gpurec diff` shows the details, and `gpurec review` settles them.\n");
    if (report->rounding)
        report->print(
            "`gpurec accept --rounding --reason TEXT` takes only what changed by rounding "
            "or in its build.\n");
}

static int compare_names(const void *a, const void *b) {
    return strcmp(json_string_value(json_object_get(*(json_t *const *)a, "name")),
                  json_string_value(json_object_get(*(json_t *const *)b, "name")));
}

json_t *night_report_json(const NightReport *report, const char *error) {
    const Run *run = report->run;
    const Environment *is = &run->environment;
    json_t *lessons = json_array();
    g_ptr_array_sort(report->lessons, compare_names);
    EACH (json_t, lesson, report->lessons)
        json_array_append(lessons, lesson);
    g_autofree char *started = text_moment(run->started);
    g_autofree char *message = error ? text_printable(error, -1) : NULL;
    json_t *device = json_pack("{ss ss ss? ss? ss? ss? sO}", "model", is->model, "kind",
                               run_kind_names[run->kind], "uuid", is->card, "compute_capability",
                               is->compute_capability, "driver", is->driver, "driver_cuda",
                               is->driver_cuda, "properties", is->properties);
    return json_pack("{ss ss ss ss? so ss? ss? ss? sO sO so ss? sb}", "run", run->id, "night",
                     run->night, "started", started, "commit", run->commit, "device", device,
                     "toolkit", is->toolkit, "host_compiler", is->host_compiler, "os", is->os,
                     "variables", is->variables, "unknown", is->unknown, "lessons", lessons,
                     "error", message, "recorded", !report->check);
}

ExitCode night_report_exit_code(const NightReport *report) {
    return report->code;
}
