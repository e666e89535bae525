#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/report/parts.h"
#include "render/sources.h"

#include <stdlib.h>

enum { NIGHTS_LISTED = 12 };

static void write_header(GString *out, const Overview *overview, const LessonView *lesson,
                         const Standing *standing) {
    const Result *result = standing->result;
    markup(out,
           "<header><p class=\"above\"><a href=\"../index.html\">← %s: all lessons</a></p>\n<h1>",
           overview->course);
    html_lesson_link(out, result->lesson, false);
    markup(out, "%s</a> <small>on %s</small></h1>\n<p class=\"tally\">", result->lesson,
           model_label(standing_model(standing)));
    html_standing_badge(out, standing);
    if (standing->since)
        markup(out, " <strong>since %s</strong>", standing->since);
    markup(out, " <small>Latest night: %s, %s.</small>", result->run->night,
           status_names[result->status]);
    EACH (const CellView, other, lesson->cells) {
        if (other->standing == standing)
            continue;
        markup(out, "\n<small>");
        html_cell_link(out, other->standing, false);
        markup(out, "%s</a>: %s%s</small>", model_label(standing_model(other->standing)),
               other->standing->thin ? THIN_WORDS : standing_word(other->standing),
               standing_size_note(other->standing));
    }
    markup(out, "</p></header>\n");
}

static bool has_changed_results(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_RESULT && finding->level == LEVEL_DRIFT)
            return true;
    return false;
}

static void write_findings(GString *out, const Result *result) {
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    if (!findings->len)
        return;
    markup(out, "<section><h2>All findings</h2><ul class=\"items\">\n");
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        markup(out, "<li><samp>%s</samp></li>\n", text);
    }
    markup(out, "</ul></section>\n");
}

/* The first and the latest night, and those between on which something was different. */
static bool is_eventful(const GPtrArray *entries, guint at) {
    const HistoryEntry *entry = entries->pdata[at];
    return at == 0 || at + 1 == entries->len || entry->changes || entry->is_baseline ||
           entry->retracted || entry->state != ((HistoryEntry *)entries->pdata[at - 1])->state;
}

static void write_nights(GString *out, const GPtrArray *entries) {
    markup(out, "<section><h2>Turning points</h2><ul class=\"items\">\n");
    for (guint at = entries->len, listed = 0; at-- > 0 && listed < NIGHTS_LISTED;) {
        if (!is_eventful(entries, at))
            continue;
        const HistoryEntry *entry = entries->pdata[at];
        markup(out, "<li><time>%s</time> ", entry->run->night);
        html_badge(out, entry->state);
        markup(out, " %s%s</li>\n",
               entry->is_baseline ? "(the baseline) "
               : entry->retracted ? "(retracted) "
                                  : "",
               entry->changes           ? entry->changes
               : at + 1 == entries->len ? "(the latest)"
                                        : "");
        listed++;
    }
    markup(out, "</ul></section>\n");
}

static void write_decisions(GString *out, const GPtrArray *decisions) {
    markup(out, "<section><h2>Decisions</h2><ul class=\"items\">\n");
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
    g_autofree char *build = result->build ? commands_text(result->build->commands) : NULL;
    json_t *facts = json_object();
    add_fact(facts, "Run", result->run->id);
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

char *report_cell_html(const Overview *overview, const LessonView *lesson, const CellView *cell) {
    const Standing *standing = cell->standing;
    g_autofree char *title = g_strdup_printf("%s on %s: %s%s", standing->result->lesson,
                                             model_label(standing_model(standing)),
                                             standing_word(standing), standing_size_note(standing));
    GString *out = page_begin(title);
    write_header(out, overview, lesson, standing);
    markup(out, "<main>\n");
    html_answer(out, cell);
    html_sources(out, standing->sources);
    html_exhibits(out, cell->exhibits, "Baseline", "Latest");
    if (!cell->exhibits->len && has_changed_results(standing->result))
        markup(out, "<p>The record has too little of the two versions to draw their values.</p>\n");
    html_output(out, cell);
    html_choices(out, overview, cell);
    write_findings(out, standing->result);
    html_plots(out, lesson, cell);
    write_nights(out, cell->timeline->entries);
    write_environment(out, standing);
    write_decisions(out, cell->timeline->decisions);
    markup(out, "</main>\n");
    return page_end(out, overview);
}
