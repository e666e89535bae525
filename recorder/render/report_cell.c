#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/report_parts.h"
#include "render/sources.h"

#include <stdlib.h>

enum { DIFF_ROWS = 300, QUIET_ROWS = 100, QUIET_BYTES = 8000, NIGHTS_LISTED = 12 };

static void write_header(GString *out, const Overview *overview, guint row,
                         const Standing *standing) {
    const Result *result = standing->result;
    markup(out,
           "<header><p class=\"above\"><a href=\"../index.html\">← %s: all lessons</a></p>\n"
           "<h1>%s <small>on %s</small></h1>\n<p class=\"tally\">",
           overview->course, result->lesson, model_label(standing_model(standing)));
    html_standing_badge(out, standing);
    if (standing->since)
        markup(out, " <strong>since %s</strong>", standing->since);
    markup(out, " <span>Latest night: %s, %s.</span></p>\n", result->run->night,
           status_names[result->status]);
    if (overview->models->len > 1) {
        markup(out, "<nav class=\"tally\" aria-label=\"Other models\">");
        for (guint column = 0; column < overview->models->len; column++) {
            const Standing *other = overview_cell(overview, row, column);
            if (!other || other == standing)
                continue;
            markup(out, "<small>");
            html_cell_link(out, other, false);
            markup(out, "%s</a>: %s%s</small> ", model_label(standing_model(other)),
                   standing_word(other), standing_size_note(other));
        }
        markup(out, "</nav>\n");
    }
    markup(out, "</header>\n");
}

static void write_summary(GString *out, const Standing *standing) {
    const Result *result = standing->result;
    if (!result->findings->len && !result->reason && !standing->outdated && !standing->command)
        return;
    markup(out, "<article><ul class=\"items\">\n");
    if (standing->outdated)
        markup(out, "<li><strong>Out of date:</strong> %s.</li>\n", standing->outdated);
    EACH (const Doubt, doubt, result->doubts)
        markup(out, "<li><strong>Doubt:</strong> <samp>%s</samp></li>\n", doubt->summary);
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        markup(out, "<li><samp>%s</samp></li>\n", text);
    }
    if (result_reason_is_untold(result))
        markup(out, "<li><samp>%s: %s</samp></li>\n", status_names[result->status], result->reason);
    if (standing->trigger)
        markup(out, "<li><strong>On the night that this began,</strong> %s.</li>\n",
               standing->trigger);
    EACH (const Cause, cause, standing->causes)
        if (g_strcmp0(cause->summary, standing->trigger) != 0)
            markup(out, "<li>Since the baseline, %s.</li>\n", cause->summary);
    if (standing->baseline && !standing->causes->len && standing->state != STATE_MISSING)
        markup(out, "<li>Source, flags, toolkit, driver and card are the baseline's.</li>\n");
    markup(out, "</ul>\n");
    if (standing->command)
        html_command(out, standing->command);
    markup(out, "</article>\n");
}

static void write_piece(GString *out, const char *text, const Span *span, const void *tag) {
    if (!span)
        markup(out, "%s", text);
    else if (span->mask)
        markup(out, "<span class=\"masked\" title=\"masked: %s\">%s</span>", span->mask, text);
    else
        markup(out, "<%s>%s</%s>", (const char *)tag, text, (const char *)tag);
}

static void write_side(GString *out, const DiffSide *side, bool changed, bool before) {
    const char *name = before ? "before" : "after";
    if (!side->number) {
        markup(out, "<td class=\"number %s blank\"></td><td class=\"%s blank\"></td>", name, name);
        return;
    }
    markup(out, "<td class=\"number %s\">%u %s</td><td class=\"%s\">", name, side->number,
           !changed ? " "
           : before ? "−"
                    : "+",
           name);
    diff_side_write(out, side, write_piece, before ? "del" : "ins");
    markup(out, "</td>");
}

static void write_row(const DiffRow *row, guint skipped, void *out) {
    if (skipped)
        markup(out, "<tr class=\"gap\"><td colspan=\"4\">%u unchanged line%s</td></tr>\n", skipped,
               text_plural(skipped));
    bool changed = row->kind != ROW_SAME;
    markup(out, "<tr class=\"%s\">", changed ? "changed" : "context");
    write_side(out, &row->before, changed, true);
    write_side(out, &row->after, changed, false);
    markup(out, "</tr>\n");
}

static void write_diff(GString *out, const Standing *standing, DiffView *view) {
    markup(out,
           "<table class=\"diff\"><thead><tr><th class=\"number before\"></th>"
           "<th class=\"before\">Baseline, %s</th><th class=\"number after\"></th>"
           "<th class=\"after\">Latest, %s</th></tr></thead><tbody>\n",
           standing->baseline->run->night, standing->result->run->night);
    /* A short output is shown whole, and a long one around its changes. */
    bool whole = view->diff->rows <= QUIET_ROWS || !view->diff->changed_rows;
    diff_view_show(view, whole, whole ? QUIET_ROWS : DIFF_ROWS, write_row, out);
    if (view->left_out)
        markup(out,
               "<tr class=\"gap\"><td colspan=\"4\">%u more lines: see gpurec diff --full</td>"
               "</tr>\n",
               view->left_out);
    markup(out, "</tbody></table>\n");
}

static void write_plain_output(GString *out, const Sample *sample) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(sample->outcome.output, &size);
    g_autofree char *text = text_printable(bytes, (gssize)MIN(size, QUIET_BYTES));
    markup(out, "<pre tabindex=\"0\">\n%s</pre>\n", size ? text : "(nothing was printed)");
    if (size > QUIET_BYTES)
        markup(out, "<p><small>This is its start; the transcript has more.</small></p>\n");
}

static void write_output(GString *out, const Standing *standing) {
    g_autofree char *diagnostics = result_diagnostics(standing->result);
    if (diagnostics)
        markup(out, "<section><h2>Diagnostics</h2><pre tabindex=\"0\">\n%s</pre></section>\n",
               diagnostics);
    const Sample *sample = result_shown_sample(standing->result);
    if (!sample)
        return;
    markup(out, "<section><h2>Output</h2>\n");
    if (standing->baseline) {
        g_autoptr(DiffView) view = diff_view_new(standing);
        write_diff(out, standing, view);
        EACH_VALUE (const Masking, masking, view->maskings) {
            g_autofree char *text = masking_text(masking);
            markup(out, "<p><small><span class=\"masked\">Masked</span>: %s</small></p>\n", text);
        }
    } else {
        write_plain_output(out, sample);
    }
    markup(out, "</section>\n");
}

/* The first and the latest night, and those between on which something was different. */
static bool is_eventful(const GPtrArray *entries, guint at) {
    const HistoryEntry *entry = entries->pdata[at];
    return at == 0 || at + 1 == entries->len || entry->changes || entry->is_baseline ||
           entry->state != ((HistoryEntry *)entries->pdata[at - 1])->state;
}

static void write_nights(GString *out, const GPtrArray *entries) {
    markup(out, "<section><h2>Turning points</h2><ul class=\"items\">\n");
    for (guint at = entries->len, listed = 0; at-- > 0 && listed < NIGHTS_LISTED;) {
        if (!is_eventful(entries, at))
            continue;
        const HistoryEntry *entry = entries->pdata[at];
        markup(out, "<li><time>%s</time> ", entry->run->night);
        html_badge(out, entry->state);
        markup(out, " %s%s</li>\n", entry->is_baseline ? "(the baseline) " : "",
               entry->changes           ? entry->changes
               : at + 1 == entries->len ? "(the latest)"
                                        : "");
        listed++;
    }
    markup(out, "</ul></section>\n");
}

static void write_decisions(GString *out, const GPtrArray *decisions) {
    markup(out, "<section><h2>Acceptances</h2><ul class=\"items\">\n");
    for (guint i = decisions->len; i-- > 0;) {
        const Decision *decision = decisions->pdata[i];
        g_autofree char *when = text_moment(decision->at), *text = decision_text(decision);
        markup(out, "<li><time>%s</time> %s <small>(run %s)</small></li>\n", when, text,
               decision->run);
    }
    markup(out, decisions->len ? "</ul></section>\n"
                               : "<li>There is no baseline yet.</li></ul></section>\n");
}

static void add_fact(json_t *facts, const char *name, const char *value) {
    if (value && *value)
        json_object_set_new(facts, name, json_string(value));
}

/* An object of what the result ran on, in the order in which it is shown. */
static json_t *facts_of(const Result *result) {
    const Environment *environment = &result->run->environment;
    g_autofree char *source = result->recipe ? g_strndup(result->recipe->identity, 12) : NULL;
    g_autofree char *build = result->build ? commands_text(result->build->commands) : NULL;
    json_t *facts = json_object();
    add_fact(facts, "Run", result->run->id);
    add_fact(facts, "Source", source);
    add_fact(facts, "Commit", result->run->commit);
    add_fact(facts, "Build", build);
    add_fact(facts, "Toolkit", environment->toolkit);
    add_fact(facts, "Host compiler", environment->host_compiler);
    add_fact(facts, "Driver", environment->driver);
    add_fact(facts, "Driver's CUDA", environment->driver_cuda);
    add_fact(facts, "Compute capability", environment->compute_capability);
    add_fact(facts, "Card", environment->card);
    add_fact(facts, "System", environment->os);
    json_object_update(facts, environment->variables);
    add_fact(facts, "Transcript", result->transcript);
    return facts;
}

static void write_fact(GString *out, const json_t *value, const char *tag) {
    g_autofree char *number =
        value && !json_is_string(value) ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    const char *text = number ? number : json_string_value(value);
    markup(out, "<td><%s>%s</%s></td>", tag, text ? text : "–", tag);
}

static void write_environment(GString *out, const Standing *standing) {
    json_auto_t *latest = facts_of(standing->result);
    json_auto_t *baseline = standing->baseline ? facts_of(standing->baseline) : NULL;
    json_auto_t *names = json_copy(latest);
    json_object_update_missing(names, baseline);
    markup(out, "<section><h2>Environment</h2><table class=\"facts\">");
    if (baseline)
        markup(out, "<thead><tr><td></td><th>Baseline</th><th>Latest</th></tr></thead>");
    markup(out, "<tbody>\n");
    const char *name;
    json_t *value;
    json_object_foreach (names, name, value) {
        const json_t *old = json_object_get(baseline, name), *new = json_object_get(latest, name);
        bool differs = baseline && !json_equal(old, new) &&
                       !g_strv_contains((const char *[]){"Run", "Transcript", NULL}, name);
        markup(out, "<tr><th scope=\"row\">%s</th>", name);
        if (baseline)
            write_fact(out, old, differs ? "del" : "span");
        write_fact(out, new, differs ? "ins" : "span");
        markup(out, "</tr>\n");
    }
    markup(out, "</tbody></table></section>\n");
}

char *report_cell_html(const Overview *overview, guint row, const Standing *standing,
                       const Timeline *timeline) {
    g_autofree char *title = g_strdup_printf("%s on %s: %s", standing->result->lesson,
                                             model_label(timeline->model), standing_word(standing));
    GString *out = page_begin(title);
    write_header(out, overview, row, standing);
    markup(out, "<main>\n");
    write_summary(out, standing);
    html_sources(out, standing->sources);
    write_output(out, standing);
    html_plots(out, timeline, standing->result->findings);
    write_nights(out, timeline->entries);
    write_environment(out, standing);
    write_decisions(out, timeline->decisions);
    markup(out, "</main>\n");
    return page_end(out, overview);
}
