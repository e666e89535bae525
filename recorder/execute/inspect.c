#include "execute/inspect.h"

#include "base/text.h"
#include "execute/messages.h"

#include <stdlib.h>
#include <string.h>

enum { SLOWDOWN = 4, MOST_REPORT_LINES = 40 };
static const char prefix[] = "========= ";

static void add_line(GString *report, guint *lines, const char *line) {
    if ((*lines)++ < MOST_REPORT_LINES)
        g_string_append_printf(report, "%s\n", line);
}

/* compute-sanitizer exits 0 whatever it finds: its summary tells. */
static int read_compute_sanitizer(char **lines, GString *report) {
    static GRegex *noise;
    int findings = UNKNOWN;
    guint kept = 0;
    bool refused = false;
    for (char **line = lines; *line; line++) {
        const char *text = strstr(*line, prefix);
        if (!text)
            continue;
        text += strlen(prefix);
        const char *summary = strstr(text, "SUMMARY: ");
        refused |= strstr(text, "Device not supported") || strstr(text, "Failed to initialize");
        if (summary)
            findings = MAX(findings, 0) +
                       (int)MIN(strtol(summary + strlen("SUMMARY: "), NULL, 10), 1 << 20);
        else if (!g_regex_match(
                     text_regex(&noise, "^$|^COMPUTE-SANITIZER|Host Frame|host backtrace"), text, 0,
                     NULL))
            add_line(report, &kept, text);
    }
    return refused ? UNKNOWN : findings;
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
    Inspection *inspection = g_new(Inspection, 1);
    inspection->tool = g_strdup(tool);
    inspection->findings = g_str_equal(tool, "address") ? read_address_sanitizer(lines, report)
                                                        : read_compute_sanitizer(lines, report);
    if (inspection->findings == UNKNOWN && !report->len)
        g_string_append(report, "it ended without a summary\n");
    inspection->report = g_string_free(report, FALSE);
    return inspection;
}

static bool run_tool(const Runner *runner, const Program *program, const char *tool,
                     const char *const *wrapper, GPtrArray *inspections, GError **error) {
    static GRegex *scratch_name;
    g_auto(Outcome) outcome = {0};
    if (!runner_wrap(runner, program, wrapper, SLOWDOWN, &outcome, error))
        return false;
    g_autofree char *output = text_of_bytes(outcome.output);
    Inspection *inspection = inspection_read(tool, output);
    if (inspection->findings <= 0 && outcome.ending != ENDING_EXITED) {
        inspection->findings = UNKNOWN;
        g_free(inspection->report);
        inspection->report = g_strdup("the lesson did not run to its end under this tool\n");
    }
    g_autofree char *raw = inspection->report;
    g_autofree char *short_paths = messages_without_paths(raw, runner->scratch);
    g_autofree char *publishable = g_regex_replace_literal(text_regex(&scratch_name, "tmp0\\w{6}/"),
                                                           short_paths, -1, 0, "", 0, NULL);
    inspection->report = messages_at_users_lines(publishable, program->recipe);
    g_ptr_array_add(inspections, inspection);
    return true;
}

bool inspect(const Runner *runner, const Program *program, const char *sanitizer,
             GPtrArray *inspections, GError **error) {
    static const char *const tools[] = {"memcheck", "racecheck", "initcheck"};
    if (!sanitizer)
        return run_tool(runner, program, "address",
                        (const char *[]){"env", "ASAN_OPTIONS=detect_leaks=0:color=never", NULL},
                        inspections, error);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        /* Failed calls are the tracer's to report, since lesson.json may expect them. */
        const char *wrapper[] = {
            sanitizer, "--tool", tools[i], "--print-limit", "20", "--report-api-errors",
            "no",      NULL};
        if (!run_tool(runner, program, tools[i], wrapper, inspections, error))
            return false;
    }
    return true;
}
