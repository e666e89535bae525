#include "execute/inspect.h"

#include "base/text.h"
#include "execute/messages.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REPORT_LINES = 40 };
static const char prefix[] = "========= ";

static void add_line(GString *report, guint *lines, const char *line) {
    if ((*lines)++ < MOST_REPORT_LINES)
        g_string_append_printf(report, "%s\n", line);
}

static bool opens_fault(const char *text) {
    static GRegex *fault;
    return text_matches(
        &fault,
        "^(?:Invalid |Uninitialized |Misaligned |Illegal |Out-of-range |Stack overflow|Malloc/Free|Host API memory access error|(?:Error|Warning): (?:Race|Potential))",
        text);
}

/* compute-sanitizer exits 0 whatever it finds: its summary tells. That counts the tool's own
 * troubles as errors too, and is lacking where the tool was stopped. */
static int read_compute_sanitizer(char **lines, GString *report) {
    static GRegex *noise, *refusal;
    int summed = UNKNOWN, faults = 0;
    guint kept = 0;
    bool refused = false;
    for (char **line = lines; *line; line++) {
        const char *text = strstr(*line, prefix);
        if (!text)
            continue;
        text += strlen(prefix);
        const char *summary = strstr(text, "SUMMARY: ");
        faults += opens_fault(text);
        refused |= text_matches(
            &refusal,
            "not supported|Failed to initialize|Internal Sanitizer Error|Unable to |before first instrumented",
            text);
        if (summary && !strstr(summary, "not printed"))
            summed = MAX(summed, 0) +
                     (int)CLAMP(strtol(summary + strlen("SUMMARY: "), NULL, 10), 0, 1 << 20);
        else if (!summary &&
                 !text_matches(&noise, "^$|^COMPUTE-SANITIZER|Host Frame|host backtrace", text))
            add_line(report, &kept, text);
    }
    return summed != UNKNOWN && !refused ? summed : faults ? faults : UNKNOWN;
}

/* The report starts with the kind of fault, and leaves out the dump of shadow memory. */
static int read_address_sanitizer(char **lines, GString *report) {
    static const char opening[] = "ERROR: AddressSanitizer: ";
    guint kept = 0;
    for (char **line = lines; *line; line++) {
        const char *fault = kept ? NULL : strstr(*line, opening);
        if (kept && (g_str_has_prefix(*line, "Shadow bytes") || strstr(*line, "==ABORTING")))
            break;
        if (fault) {
            fault += strlen(opening);
            const char *address = strstr(fault, " on address ");
            g_autofree char *kind = address ? g_strndup(fault, address - fault) : g_strdup(fault);
            add_line(report, &kept, kind);
        } else if (kept) {
            add_line(report, &kept, *line);
        }
    }
    return kept > 0;
}

Inspection *inspection_read(const char *tool, const char *output) {
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    GString *report = g_string_new(NULL);
    Inspection *inspection = g_new0(Inspection, 1);
    inspection->tool = g_strdup(tool);
    inspection->findings = g_str_equal(tool, "address") ? read_address_sanitizer(lines, report)
                                                        : read_compute_sanitizer(lines, report);
    if (inspection->findings == UNKNOWN && !report->len)
        g_string_append(report, "it ended without a summary\n");
    inspection->report = g_string_free(report, FALSE);
    return inspection;
}

static void leave_unchecked(Inspection *inspection, char *why) {
    inspection->findings = UNKNOWN;
    g_free(inspection->report);
    inspection->report = why;
}

static Inspection *run_tool(const Runner *runner, const Program *program, SanitizerPass pass,
                            const char *tool, bool *timed_out, GError **error) {
    static GRegex *scratch_name;
    /* Failed calls are the tracer's to report, since lesson.json may expect them. */
    const char *on_gpu[] = {pass.sanitizer,        "--tool", tool, "--print-limit", "20",
                            "--report-api-errors", "no",     NULL};
    const char *on_host[] = {"env", "ASAN_OPTIONS=detect_leaks=0:color=never", NULL};
    g_auto(Outcome) outcome = {0};
    if (!runner_wrap(runner, program, pass.sanitizer ? on_gpu : on_host, pass.seconds,
                     (RunMode){.side_by_side = pass.side_by_side}, &outcome, error))
        return NULL;
    g_autofree char *output = text_of_bytes(outcome.output);
    Inspection *inspection = inspection_read(tool, output);
    *timed_out = outcome.ending == ENDING_TIMED_OUT;
    if (inspection->findings <= 0 && outcome.ending != ENDING_EXITED)
        leave_unchecked(inspection,
                        *timed_out
                            ? g_strdup_printf("it ran out of time after %.3g s\n", pass.seconds)
                            : g_strdup("the lesson did not run to its end under this tool\n"));
    g_autofree char *raw = inspection->report;
    g_autofree char *short_paths = messages_without_paths(raw, runner->scratch);
    g_autofree char *publishable = g_regex_replace_literal(text_regex(&scratch_name, "tmp0\\w{6}/"),
                                                           short_paths, -1, 0, "", 0, NULL);
    inspection->report = messages_at_users_lines(publishable, program->recipe);
    return inspection;
}

Inspection *inspect_with(const Runner *runner, const Program *program, SanitizerPass pass,
                         const char *tool, GError **error) {
    Inspection *inspection = run_tool(runner, program, pass, tool, &(bool){false}, error);
    if (inspection)
        inspection->routine = pass.routine;
    return inspection;
}

bool inspect(const Runner *runner, const Program *program, SanitizerPass pass,
             GPtrArray *inspections, GError **error) {
    static const char *const gpu_tools[] = {"memcheck", "racecheck", "initcheck", NULL},
                             *const host_tools[] = {"address", NULL};
    /* The other two report what the packages' own kernels do on purpose. */
    static const char *const python_tools[] = {"memcheck", NULL};
    const char *const *tools = program->recipe->python ? python_tools
                               : pass.sanitizer        ? gpu_tools
                                                       : host_tools;
    bool too_slow = false;
    for (const char *const *tool = tools; *tool; tool++) {
        guint index = (guint)(tool - tools);
        if (index < inspections->len) {
            if (((Inspection *)inspections->pdata[index])->findings != UNKNOWN)
                continue;
            g_ptr_array_remove_index(inspections, index);
        }
        bool timed_out = false;
        Inspection *inspection = too_slow
                                     ? inspection_read(*tool, "")
                                     : run_tool(runner, program, pass, *tool, &timed_out, error);
        if (!inspection)
            return false;
        if (too_slow)
            leave_unchecked(inspection,
                            g_strdup("it was left out, since memcheck ran out of time\n"));
        inspection->routine = pass.routine;
        /* The other tools are no faster than memcheck. */
        too_slow |= pass.routine && timed_out && tool == tools;
        g_ptr_array_insert(inspections, (gint)index, inspection);
    }
    return true;
}
