#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/plan.h"
#include "render/report/parts.h"

#include <string.h>

/* Longer lists fold, so that the matrix stays in sight. */
enum { ITEMS_UNFOLDED = 4, COMMANDS_UNFOLDED = 2, MODELS_NAMED = 3, OBSTACLES_LISTED = 30 };
/* The rest is in the matrix, so that the page stays quick. */
enum { MOST_GROUPS = 40, MOST_ITEMS = 50, COMMIT_DIGITS = 8 };

/* One way in which a cell can stand: a badge in the header, and a choice in the filter. */
typedef struct {
    const Standing *example;
    guint count;
} Tally;

static int most_urgent_first(const void *left, const void *right) {
    const Standing *a = ((const Tally *)left)->example, *b = ((const Tally *)right)->example;
    int order = standing_urgency(b) - standing_urgency(a);
    return order                  ? order
           : a->state != b->state ? (int)a->state - (int)b->state
                                  : !a->thin - !b->thin;
}

static GArray *count_states(const Overview *overview) {
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    EACH (const Standing, standing, overview->standings) {
        Tally *found = NULL;
        EACH_VALUE (Tally, tally, tallies)
            if (g_str_equal(standing_class(tally->example), standing_class(standing)))
                found = tally;
        if (found)
            found->count++;
        else if (standing->state != STATE_RETIRED)
            g_array_append_vals(tallies, &(Tally){standing, 1}, 1);
    }
    g_array_sort(tallies, most_urgent_first);
    return tallies;
}

static const char *tally_words(const Tally *tally) {
    return tally->example->thin ? THIN_WORDS : standing_class(tally->example);
}

/* Each fact stays in one piece, since half of a driver's version looks like a whole one. */
static void write_machine(GString *out, const Overview *overview, guint column) {
    const Run *run = overview->models->pdata[column];
    const Environment *environment = &run->environment;
    markup(out, "<li><strong>%s</strong>", model_label(environment->model));
    if (environment->driver)
        markup(out, " <span>driver %s</span>", environment->driver);
    if (environment->toolkit)
        markup(out, " <span>CUDA %s</span>", environment->toolkit);
    g_autofree char *commit = run->commit ? g_strndup(run->commit, COMMIT_DIGITS) : NULL;
    if (commit)
        markup(out, " <span>commit %s%s</span>", commit,
               strchr(run->commit, '+') ? " with changes" : "");
    g_autofree char *earlier = earlier_runs_text(overview, column);
    markup(out, " <span>%s</span>", run->night);
    if (earlier)
        markup(out, " <em class=\"outdated\">%s</em>", earlier);
    markup(out, "</li>\n");
}

static void write_header(GString *out, const Overview *overview, const GArray *tallies) {
    g_autofree char *headline = overview_headline(overview);
    guint obstacles = overview->gate->obstacles->len;
    markup(out, "<header><p class=\"above\">%s: %u lesson%s on %u model%s</p>\n", overview->course,
           overview->lessons->len, text_plural(overview->lessons->len), overview->models->len,
           text_plural(overview->models->len));
    markup(out, "<h1 class=\"%s\">%s for release</h1>\n<p class=\"tally\"><strong>%s.</strong>",
           obstacles ? "shut" : "ready", obstacles ? "Not ready" : "Ready", headline);
    if (obstacles)
        markup(out, " <a href=\"#release\">%u obstacle%s</a>", obstacles, text_plural(obstacles));
    EACH_VALUE (const Tally, tally, tallies)
        markup(out, " <span class=\"badge %s\"><span aria-hidden=\"true\">%s</span> %u %s</span>",
               standing_class(tally->example), standing_sign(tally->example), tally->count,
               tally_words(tally));
    markup(out, "</p>\n<ul class=\"machines\">\n");
    for (guint column = 0; column < overview->models->len; column++)
        write_machine(out, overview, column);
    markup(out, "</ul></header>\n");
}

/* The page's script shows it, so it is not there where it could not work. */
static void write_filter(GString *out, const GArray *tallies) {
    markup(
        out,
        "<form id=\"filter\" role=\"search\" hidden><label>Lesson <input type=\"search\" name=\"lesson\"></label>\n"
        "<label>State <select name=\"state\"><option value=\"\">any</option>");
    EACH_VALUE (const Tally, tally, tallies)
        markup(out, "<option value=\"%s\">%s</option>", standing_class(tally->example),
               tally_words(tally));
    markup(out, "</select></label> <output></output></form>\n");
}

/* Writes the standing at `first` and those like it that follow, and returns the next index. */
static guint write_item(GString *out, const GPtrArray *standings, guint first) {
    const Standing *standing = standings->pdata[first];
    markup(out, "<li data-lesson=\"%s\">", standing->result->lesson);
    html_standing_badge(out, standing);
    markup(out, " <strong>");
    html_lesson_link(out, standing->result->lesson, true);
    markup(out, "%s</a></strong> on ", standing->result->lesson);
    guint next = end_of_alike(standings, first);
    guint named = next - first > MODELS_NAMED ? 1 : next - first;
    for (guint at = first; at < first + named; at++) {
        g_string_append(out, at > first ? ", " : "");
        html_cell_link(out, standings->pdata[at], true);
        markup(out, "%s</a>", model_label(standing_model(standings->pdata[at])));
    }
    if (named < next - first)
        markup(out, " and %u more models", next - first - named);
    if (standing->since)
        markup(out, " <small class=\"since\">since %s</small>", standing->since);
    markup(out, "<samp>%s", standing_headline(standing));
    guint count = standing->result->findings->len + standing->result->doubts->len;
    if (count > 1)
        markup(out, " <small>and %u more</small>", count - 1);
    markup(out, "</samp></li>\n");
    return next;
}

static void write_group(GString *out, const Group *group) {
    guint count = group->standings->len;
    bool folded = false;
    markup(out, "<article><h3>%s%s</h3>\n<ul class=\"items\">\n", group->title,
           standing_size_note(group->standings->pdata[0]));
    for (guint at = 0, items = 0; at < count; items++) {
        if (items == ITEMS_UNFOLDED && count - at > 1) {
            folded = true;
            markup(out, "</ul><details><summary>%u more results</summary><ul class=\"items\">\n",
                   count - at);
        }
        if (items == MOST_ITEMS) {
            markup(out, "<li>The table has the other %u.</li>\n", count - at);
            break;
        }
        at = write_item(out, group->standings, at);
    }
    markup(out, folded ? "</ul></details>\n" : "</ul>\n");

    folded = group->commands->len > COMMANDS_UNFOLDED;
    if (folded)
        markup(out, "<details><summary>%s</summary>\n",
               standing_is_rounding(group->standings->pdata[0])
                   ? "Commands that accept these"
                   : "A command for each, once you have read its page");
    for (guint i = 0; i < MIN(group->commands->len, MOST_ITEMS); i++)
        html_command(out, group->commands->pdata[i]);
    markup(out, folded ? "</details></article>\n" : "</article>\n");
}

static void write_cell(GString *out, const Standing *standing) {
    if (!standing) {
        markup(out, "<td><small>no record</small></td>");
        return;
    }
    markup(out, "<td>");
    html_cell_link(out, standing, true);
    html_standing_badge(out, standing);
    markup(out, "</a>");
    if (standing->outdated)
        markup(out, "<small class=\"outdated\" title=\"%s\">out of date</small>",
               standing->outdated);
    markup(out, "</td>");
}

static void write_matrix(GString *out, const Overview *overview) {
    markup(out, "<section id=\"matrix\"><h2>Lessons by model</h2>\n");
    html_scroll_box(out, "Lessons by model");
    markup(out, "<table class=\"matrix\"><thead><tr><th scope=\"col\">Lesson</th>");
    EACH (const Run, run, overview->models)
        markup(out, "<th scope=\"col\">%s</th>", model_label(run->environment.model));
    markup(out, "</tr></thead><tbody>\n");
    for (guint row = 0; row < overview->lessons->len; row++) {
        const char *name = overview->lessons->pdata[row];
        markup(out, "<tr data-lesson=\"%s\"><th scope=\"row\">", name);
        html_lesson_link(out, name, true);
        markup(out, "%s</a></th>", name);
        for (guint column = 0; column < overview->models->len; column++)
            write_cell(out, overview_cell(overview, row, column));
        markup(out, "</tr>\n");
    }
    markup(out, "</tbody></table></div></section>\n");
}

static void write_remarks(GString *out, const GPtrArray *remarks) {
    markup(
        out,
        "<details><summary>No obstacle: %u unsure, known, skipped or not fully checked</summary><ul class=\"items\">\n",
        remarks->len);
    for (guint i = 0; i < MIN(remarks->len, MOST_ITEMS); i++) {
        const Standing *remark = remarks->pdata[i];
        g_autofree char *text = standing_remark(remark);
        markup(out, "<li>");
        html_badge(out, remark->state);
        markup(out, " %s on %s<samp>%s</samp></li>\n", remark->result->lesson,
               standing_model(remark), text);
    }
    if (remarks->len > MOST_ITEMS)
        markup(out, "<li>%u more; <code>gpurec gate</code> lists them all.</li>\n",
               remarks->len - MOST_ITEMS);
    markup(out, "</ul></details>\n");
}

/* Open cells are obstacles too, and are not listed twice. */
static void write_release(GString *out, const Gate *gate) {
    markup(out, "<section id=\"release\"><h2>Release: %s</h2>\n<ul class=\"items\">\n",
           gate->obstacles->len ? "not ready" : "ready");
    guint open = 0, others = 0;
    EACH (const Obstacle, obstacle, gate->obstacles) {
        if (obstacle->is_result) {
            open++;
        } else if (++others <= OBSTACLES_LISTED) {
            g_autofree char *text = obstacle_text(obstacle);
            markup(out, "<li>%s", text);
            if (obstacle->command)
                html_command(out, obstacle->command);
            markup(out, "</li>\n");
        }
    }
    if (others > OBSTACLES_LISTED)
        markup(out, "<li>%u more like these; <code>gpurec gate</code> lists them all.</li>\n",
               others - OBSTACLES_LISTED);
    if (open)
        markup(out, "<li><a href=\"#decisions\">%u open result%s</a> on required models.</li>\n",
               open, text_plural(open));
    if (!gate->obstacles->len)
        markup(out, "<li>Every lesson has current evidence on each required model, and none of it "
                    "waits for a decision.</li>\n");
    g_autofree char *covered = coverage_text(gate->coverage);
    markup(out, "<li>%s</li>\n</ul>\n", covered);
    if (gate->remarks->len)
        write_remarks(out, gate->remarks);
    markup(out, "</section>\n");
}

static void write_decisions(GString *out, const Overview *overview) {
    const GPtrArray *groups = overview->groups;
    markup(out, "<section id=\"decisions\"><h2>To decide, the largest first</h2>\n");
    for (guint i = 0; i < MIN(groups->len, MOST_GROUPS); i++)
        write_group(out, groups->pdata[i]);
    if (groups->len > MOST_GROUPS)
        markup(out, "<p>The table has the results of %u more causes.</p>\n",
               groups->len - MOST_GROUPS);
    html_command_help(out, overview, true);
    markup(out, "</section>\n");
}

char *report_index_html(const Overview *overview) {
    g_autofree char *headline = overview_headline(overview);
    g_autofree char *title = g_strdup_printf("%s: %s", overview->course, headline);
    g_autoptr(GArray) tallies = count_states(overview);
    GString *out = page_begin(title);
    write_header(out, overview, tallies);
    markup(out, "<main>");
    write_filter(out, tallies);
    markup(out, "<div class=\"glance\">\n");
    if (overview->groups->len)
        write_decisions(out, overview);
    write_matrix(out, overview);
    markup(out, "</div>\n");
    write_release(out, overview->gate);
    markup(out, "</main>\n");
    return page_end(out, overview);
}
