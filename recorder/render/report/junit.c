#include "base/each.h"
#include "render/findings.h"
#include "render/markup.h"
#include "render/overview_text.h"
#include "render/report.h"

typedef struct {
    guint tests, failures, skipped;
} Counts;

static void write_findings(GString *out, const Standing *standing) {
    g_autoptr(GPtrArray) findings = findings_by_size(standing->result->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        markup(out, "%s\n", text);
    }
    EACH (const Doubt, doubt, standing->result->doubts) {
        g_autofree char *text = doubt_text(doubt);
        markup(out, "%s\n", text);
    }
    EACH (const Cause, cause, standing->causes)
        markup(out, "also changed: %s\n", cause->summary);
}

/* What says nothing of today's lesson is skipped, so that it never reads as a pass. */
static char *reason_to_skip(const Standing *standing) {
    if (!standing)
        return g_strdup("no record on this model");
    if (standing->outdated)
        return g_strconcat("out of date: ", standing->outdated, NULL);
    if (standing->result->status == STATUS_PASSED)
        return NULL;
    return g_strdup_printf("%s: %s", state_names[standing->state], standing_headline(standing));
}

static void write_case(GString *out, const char *model, const char *lesson,
                       const Standing *standing, Counts *counts) {
    const Sample *sample = standing ? result_shown_sample(standing->result) : NULL;
    g_string_append_printf(out, "    <testcase time=\"%.3f\"",
                           sample ? (double)MAX(sample->outcome.wall_ns, 0) / 1e9 : 0);
    markup(out, " classname=\"%s\" name=\"%s\">", model, lesson);
    g_autofree char *skip = reason_to_skip(standing);
    counts->tests++;
    if (standing && standing_waits(standing)) {
        counts->failures++;
        markup(out, "<failure type=\"%s\" message=\"%s\">", standing_word(standing),
               standing_headline(standing));
        write_findings(out, standing);
        if (standing->since)
            markup(out, "since %s\n", standing->since);
        markup(out, "%s</failure>", standing->command);
    } else if (skip) {
        counts->skipped++;
        markup(out, "<skipped message=\"%s\"/>", skip);
    } else if (standing && standing->result->findings->len) {
        markup(out, "<system-out>");
        write_findings(out, standing);
        markup(out, "</system-out>");
    }
    markup(out, "</testcase>\n");
}

static void write_counts(GString *out, const char *name, const Counts *counts) {
    markup(out, " name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n", name,
           counts->tests, counts->failures, counts->skipped);
}

/* A `column` past the matrix stands for a model with no record. */
static void write_suite(GString *out, const Overview *overview, const char *model, guint column,
                        Counts *total) {
    g_autoptr(GString) cases = g_string_new(NULL);
    Counts counts = {0};
    for (guint row = 0; row < overview->lessons->len; row++)
        write_case(cases, model, overview->lessons->pdata[row],
                   column < overview->models->len ? overview_cell(overview, row, column) : NULL,
                   &counts);
    g_string_append(out, "  <testsuite");
    write_counts(out, model, &counts);
    g_string_append_printf(out, "%s  </testsuite>\n", cases->str);
    total->tests += counts.tests;
    total->failures += counts.failures;
    total->skipped += counts.skipped;
}

char *report_junit(const Overview *overview) {
    g_autoptr(GString) suites = g_string_new(NULL);
    Counts total = {0};
    guint columns = overview->models->len;
    for (guint column = 0; column < columns; column++)
        write_suite(suites, overview,
                    model_label(((Run *)overview->models->pdata[column])->environment.model),
                    column, &total);
    EACH (const Obstacle, obstacle, overview->gate->obstacles) {
        bool is_absent = g_str_equal(obstacle->kind, "no-evidence") && !obstacle->lesson;
        if (is_absent && (obstacle->model || !columns))
            write_suite(suites, overview, obstacle->model ? obstacle->model : "any GPU", columns,
                        &total);
    }
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    write_counts(out, overview->course, &total);
    g_string_append_printf(out, "%s</testsuites>\n", suites->str);
    return g_string_free(out, FALSE);
}
