#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/plan.h"
#include "render/report_parts.h"

/* Longer lists fold, so that the matrix stays in sight. */
enum { ITEMS_UNFOLDED = 4, COMMANDS_UNFOLDED = 2, MODELS_NAMED = 3, OBSTACLES_LISTED = 30 };

static void write_count(GString *out, const char *word, const char *sign, guint count) {
    if (count)
        markup(out, " <span class=\"badge %s\"><span aria-hidden=\"true\">%s</span> %u %s</span>",
               word, sign, count, word);
}

static void write_header(GString *out, const Overview *overview) {
    g_autofree char *headline = overview_headline(overview);
    guint obstacles = overview->gate->obstacles->len;
    markup(out, "<header><p class=\"above\">%s: %u lesson%s on %u model%s</p>\n<h1>%s</h1>\n",
           overview->course, overview->lessons->len, text_plural(overview->lessons->len),
           overview->models->len, text_plural(overview->models->len), headline);
    markup(out, "<p class=\"tally\"><a href=\"#release\">");
    if (obstacles)
        markup(out, "Not ready for release: %u obstacle%s</a>", obstacles, text_plural(obstacles));
    else
        markup(out, "Ready for release</a>");
    for (State state = 0; state < STATE_RETIRED; state++) {
        if (state == STATE_UNSURE)
            write_count(out, "doubt", DOUBT_SIGN, standings_count_doubted(overview->standings));
        write_count(out, state_names[state], state_sign(state), overview_count(overview, state));
    }
    markup(out, "</p></header>\n");
}

/* Whether two cells tell one story, on different models. */
static bool are_alike(const Standing *a, const Standing *b) {
    return g_str_equal(a->result->lesson, b->result->lesson) && a->state == b->state &&
           !g_strcmp0(a->since, b->since) &&
           g_str_equal(standing_headline(a), standing_headline(b));
}

/* Writes the standing at `first` and those like it that follow, and returns the next index. */
static guint write_item(GString *out, const GPtrArray *standings, guint first) {
    const Standing *standing = standings->pdata[first];
    markup(out, "<li>");
    html_standing_badge(out, standing);
    markup(out, " <strong>%s</strong> on ", standing->result->lesson);
    guint next = first + 1;
    while (next < standings->len && are_alike(standing, standings->pdata[next]))
        next++;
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
        at = write_item(out, group->standings, at);
    }
    markup(out, folded ? "</ul></details>\n" : "</ul>\n");

    folded = group->commands->len > COMMANDS_UNFOLDED;
    if (folded)
        markup(out, "<details><summary>Commands that settle these</summary>\n");
    EACH (const char, command, group->commands)
        html_command(out, command);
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
    markup(out,
           "<section id=\"matrix\"><h2>Lessons by model</h2>\n"
           "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"Lessons by model\">"
           "<table class=\"matrix\"><thead><tr><th scope=\"col\">Lesson</th>");
    EACH (const Run, run, overview->models)
        markup(out, "<th scope=\"col\">%s<small>%s</small></th>",
               model_label(run->environment.model), run->night);
    markup(out, "</tr></thead><tbody>\n");
    for (guint row = 0; row < overview->lessons->len; row++) {
        markup(out, "<tr><th scope=\"row\">%s</th>", (char *)overview->lessons->pdata[row]);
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
    EACH (const Standing, remark, remarks) {
        g_autofree char *text = standing_remark(remark);
        markup(out, "<li>");
        html_badge(out, remark->state);
        markup(out, " %s on %s<samp>%s</samp></li>\n", remark->result->lesson,
               standing_model(remark), text);
    }
    markup(out, "</ul></details>\n");
}

/* Open cells are obstacles too, and are not listed twice. */
static void write_release(GString *out, const Gate *gate) {
    markup(out, "<section id=\"release\"><h2>Release: %s</h2>\n<ul class=\"items\">\n",
           gate->obstacles->len ? "not ready" : "ready");
    guint open = 0, others = 0;
    EACH (const Obstacle, obstacle, gate->obstacles) {
        if (name_index(state_names, obstacle->kind) >= 0 || g_str_equal(obstacle->kind, "doubt")) {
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

static void write_models(GString *out, const GPtrArray *models) {
    markup(out, "<section><h2>Latest runs</h2><div class=\"scroll\" tabindex=\"0\" role=\"region\" "
                "aria-label=\"Latest runs\"><table class=\"figures\"><thead><tr><th>Model</th>"
                "<th>Night</th><th>Driver</th><th>Toolkit</th><th>Run</th></tr></thead><tbody>\n");
    EACH (const Run, run, models) {
        const Environment *environment = &run->environment;
        markup(out,
               "<tr><th scope=\"row\">%s</th><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
               model_label(environment->model), run->night,
               environment->driver ? environment->driver : "–",
               environment->toolkit ? environment->toolkit : "–", run->id);
    }
    markup(out, "</tbody></table></div></section>\n");
}

char *report_index_html(const Overview *overview) {
    g_autofree char *headline = overview_headline(overview);
    g_autofree char *title = g_strdup_printf("%s: %s", overview->course, headline);
    GString *out = page_begin(title);
    write_header(out, overview);
    markup(out, "<main><div class=\"glance\">\n");
    if (overview->groups->len) {
        markup(out, "<section id=\"decisions\"><h2>To decide, by size and cause</h2>\n");
        EACH (const Group, group, overview->groups)
            write_group(out, group);
        markup(out, "</section>\n");
    }
    write_matrix(out, overview);
    markup(out, "</div>\n");
    write_release(out, overview->gate);
    if (overview->models->len)
        write_models(out, overview->models);
    markup(out, "</main>\n");
    return page_end(out, overview);
}
