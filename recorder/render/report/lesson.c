/* One lesson's page: where it stands on each model, how far the models lie apart, and its times. */
#include "base/each.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/report/parts.h"

static void write_states(GString *out, const LessonView *lesson) {
    markup(out, "<article><ul class=\"items\">\n");
    EACH (const CellView, cell, lesson->cells) {
        const Standing *standing = cell->standing;
        markup(out, "<li>");
        html_standing_badge(out, standing);
        markup(out, " on ");
        html_cell_link(out, standing, false);
        markup(out, "%s</a> <small class=\"since\">%s%s</small>",
               model_label(standing_model(standing)), standing->result->run->night,
               standing->outdated ? ", out of date" : "");
        if (standing_is_shown(standing) || standing->thin || standing->result->reason)
            markup(out, "<samp>%s</samp>",
                   standing->thin ? standing->thin : standing_headline(standing));
        markup(out, "</li>\n");
    }
    markup(out, lesson->cells->len ? "</ul></article>\n"
                                   : "<li>It has not been recorded.</li></ul></article>\n");
}

static char *models_text(const ModelGroup *group) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < group->models->len; i++)
        g_string_append_printf(text, "%s%s",
                               !i                           ? ""
                               : i + 1 < group->models->len ? ", "
                                                            : " and ",
                               (char *)group->models->pdata[i]);
    return g_string_free(text, FALSE);
}

static void write_agreement(GString *out, const LessonView *lesson, const ModelGroup *group) {
    g_autofree char *models = models_text(group);
    bool traced = true, tolerant = false, thin = false;
    EACH (const CellView, cell, lesson->cells) {
        const Result *result = cell->standing->result;
        if (!g_ptr_array_find_with_equal_func(group->models, standing_model(cell->standing),
                                              g_str_equal, NULL))
            continue;
        traced &= result_has_complete_trace(result);
        tolerant |= result->rules->tolerance > 0 || result->rules->absolute_tolerance > 0;
        thin |= cell->standing->thin || result->doubts->len;
    }
    markup(
        out,
        "<p><strong>%s</strong> agree in %s%s%s. Times, and whatever varies from run to run, were not compared.</p>\n",
        models,
        traced ? "status, output, results and launches"
               : "status and output; no results of kernels were compared",
        tolerant ? ", within the lesson's tolerance" : "",
        traced && thin ? ", as far as those could be compared" : "");
}

static void write_disagreement(GString *out, const ModelGroup *first, const ModelGroup *group,
                               const GPtrArray *exhibits) {
    const Standing *difference = group->difference;
    g_autofree char *models = models_text(group);
    const char *reference = first->models->pdata[0];
    markup(out, "<article class=\"answer is-%s\"><h3>%s against %s: %s</h3><ul class=\"items\">\n",
           standing_size(difference) == SIZE_ROUNDING ? "rounding" : "drift", models, reference,
           size_words(standing_size(difference)));
    g_autoptr(GPtrArray) findings = findings_by_size(difference->result->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        markup(out, "<li><samp>%s</samp></li>\n", text);
    }
    EACH (const Cause, cause, difference->causes)
        if (g_str_equal(cause->what, "source") || g_str_equal(cause->what, "flags"))
            markup(out, "<li><small>Between the two, %s.</small></li>\n", cause->summary);
    markup(out, "</ul></article>\n");
    html_exhibits(out, exhibits, reference, group->models->pdata[0]);
}

static void write_comparison(GString *out, const LessonView *lesson) {
    markup(out, "<section><h2>How far the models lie apart</h2>\n");
    if (!lesson->comparisons->len)
        markup(out, "<p>It has run on fewer than two GPU models, so none were compared.</p>\n");
    EACH (const Comparison, comparison, lesson->comparisons)
        for (guint i = 0; i < comparison->groups->len; i++) {
            const ModelGroup *group = comparison->groups->pdata[i];
            if (group->models->len > 1)
                write_agreement(out, lesson, group);
            if (group->difference)
                write_disagreement(out, comparison->groups->pdata[0], group,
                                   lesson->apart->pdata[i]);
        }
    markup(out, "</section>\n");
}

/* Each value is that of the result which the model's page shows. */
static void write_times(GString *out, const LessonView *lesson, bool printed) {
    const char *title = printed ? "Printed times and rates" : "Kernel times";
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    EACH (CellView, cell, lesson->cells)
        if (timeline_timings(cell->timeline))
            g_ptr_array_add(timed, cell);
    g_autofree guint *places = g_new0(guint, timed->len + 1);
    g_autoptr(GString) rows = g_string_new(NULL);
    EACH (const Timing, series, lesson->series) {
        if (series->printed != printed)
            continue;
        markup(rows,
               printed ? "<tr><th scope=\"row\">%s</th>"
                       : "<tr><th scope=\"row\"><code>%s</code></th>",
               series->label);
        for (guint i = 0; i < timed->len; i++) {
            const Timing *timing = timings_find(
                ((CellView *)timed->pdata[i])->standing->result->timings, series->key, &places[i]);
            g_autofree char *text = timing ? timing_text(timing, timing->value) : NULL;
            markup(rows, "<td>%s</td>", text ? text : "–");
        }
        markup(rows, "</tr>\n");
    }
    if (!rows->len)
        return;
    markup(out, "<section><h2>%s</h2>", title);
    html_scroll_box(out, title);
    markup(out, "<table class=\"times\"><thead><tr><th>%s</th>",
           printed ? "Value" : "Median of a launch");
    EACH (const CellView, cell, timed)
        markup(out, "<th scope=\"col\">%s</th>", model_label(standing_model(cell->standing)));
    g_string_append_printf(out, "</tr></thead><tbody>\n%s</tbody></table></div></section>\n",
                           rows->str);
}

static void write_outputs(GString *out, const LessonView *lesson) {
    bool first = true;
    EACH (const CellView, cell, lesson->cells) {
        if (!cell->standing->result->samples->len)
            continue;
        const char *model = model_label(standing_model(cell->standing));
        markup(out,
               first ? "<h2>Output on %s</h2>\n" : "<details><summary>Output on %s</summary>\n",
               model);
        html_plain_output(out, cell);
        markup(out, first ? "" : "</details>\n");
        first = false;
    }
}

char *report_lesson_html(const Overview *overview, const LessonView *lesson) {
    g_autofree char *title = g_strdup_printf("%s: %s", overview->course, lesson->name);
    GString *out = page_begin(title);
    markup(
        out,
        "<header><p class=\"above\"><a href=\"../index.html\">← %s: all lessons</a></p>\n<h1>%s</h1></header>\n<main>\n",
        overview->course, lesson->name);
    write_states(out, lesson);
    write_outputs(out, lesson);
    write_comparison(out, lesson);
    write_times(out, lesson, false);
    write_times(out, lesson, true);
    markup(out, "</main>\n");
    return page_end(out, overview);
}
