#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/markdown.h"
#include "render/overview_text.h"
#include "render/report/parts.h"

/* A summary gets pasted into pull requests, which limit its length. */
enum { ITEMS_LISTED = 20, GROUPS_LISTED = 40 };

static void put_rest(GString *out, guint count) {
    if (count)
        g_string_append_printf(out, "- and %u more\n", count);
}

static void write_machine(GString *out, const Overview *overview, guint column) {
    const Run *run = overview->models->pdata[column];
    const Environment *environment = &run->environment;
    markdown(out, "\n- ", model_label(environment->model));
    if (environment->driver)
        markdown(out, ", driver ", environment->driver);
    if (environment->toolkit)
        markdown(out, ", CUDA ", environment->toolkit);
    if (run->commit)
        markdown(out, ", commit ", run->commit);
    markdown(out, ", ", run->night);
    g_autofree char *earlier = earlier_runs_text(overview, column);
    if (earlier)
        markdown(out, "; ", earlier);
}

static void write_group(GString *out, const Group *group) {
    markdown(out, "\n## ", group->title);
    g_string_append_printf(out, "%s\n\n", standing_size_note(group->standings->pdata[0]));
    guint next = 0;
    for (guint items = 0; items < ITEMS_LISTED && next < group->standings->len; items++) {
        const Standing *standing = group->standings->pdata[next];
        markdown(out, "- ", standing_word(standing));
        if (standing->since)
            markdown(out, " since ", standing->since);
        markdown(out, ": ", standing->result->lesson);
        for (guint first = next, end = end_of_alike(group->standings, first); next < end; next++)
            markdown(out, next == first ? " on " : ", ",
                     model_label(standing_model(group->standings->pdata[next])));
        markdown(out, ": ", standing_headline(standing));
        EACH (const Finding, finding, standing->result->findings)
            if (standing_is_doubted(standing) && finding->level == LEVEL_UNSURE)
                markdown(out, "\n  - unsure: ", finding->summary);
        for (guint at = standing_is_doubted(standing); at < standing->result->doubts->len; at++)
            markdown(out, "\n  - doubt: ",
                     ((const Doubt *)standing->result->doubts->pdata[at])->summary);
        g_string_append_c(out, '\n');
    }
    put_rest(out, group->standings->len - next);
    /* Indented, since no text on one line can end such a block. */
    g_string_append(out, "\nTo settle:\n\n");
    for (guint i = 0; i < MIN(group->commands->len, ITEMS_LISTED); i++) {
        g_autofree char *line = text_line(group->commands->pdata[i]);
        g_string_append_printf(out, "    %s\n", line);
    }
    if (group->commands->len > ITEMS_LISTED)
        g_string_append_printf(out, "\nThe report has %u more commands.\n",
                               group->commands->len - ITEMS_LISTED);
}

static void write_matrix(GString *out, const Overview *overview) {
    g_string_append(out, "\n## Lessons by model\n\n| Lesson");
    EACH (const Run, run, overview->models)
        markdown(out, " | ", model_label(run->environment.model));
    g_string_append(out, " |\n|");
    for (guint column = 0; column <= overview->models->len; column++)
        g_string_append(out, "---|");
    for (guint row = 0; row < overview->lessons->len; row++) {
        markdown(out, "\n| ", overview->lessons->pdata[row]);
        for (guint column = 0; column < overview->models->len; column++) {
            const Standing *cell = overview_cell(overview, row, column);
            const char *stress = cell && standing_waits(cell) ? "**" : "";
            g_string_append_printf(out, " | %s%s%s%s%s", stress,
                                   !cell        ? "no record"
                                   : cell->thin ? THIN_WORDS
                                                : standing_word(cell),
                                   stress, cell ? standing_size_note(cell) : "",
                                   cell && cell->outdated ? " (out of date)" : "");
        }
        g_string_append(out, " |");
    }
    g_string_append_c(out, '\n');
}

static void write_obstacles(GString *out, const GPtrArray *obstacles) {
    g_string_append(out, "\n## Obstacles to a release\n\n");
    guint open = 0, others = 0;
    EACH (const Obstacle, obstacle, obstacles) {
        open += obstacle->is_result;
        if (obstacle->is_result || ++others > ITEMS_LISTED)
            continue;
        g_autofree char *text = obstacle_text(obstacle);
        markdown(out, "- ", obstacle->kind);
        markdown(out, ": ", text);
        g_string_append_c(out, '\n');
    }
    put_rest(out, others - MIN(others, ITEMS_LISTED));
    if (open)
        g_string_append_printf(out, "- %u open result%s on required models, listed above\n", open,
                               text_plural(open));
}

char *report_markdown(const Overview *overview) {
    const GPtrArray *obstacles = overview->gate->obstacles;
    g_autofree char *headline = overview_headline(overview);
    g_autofree char *written = text_moment(overview->written);
    GString *out = g_string_new(NULL);
    markdown(out, "# ", overview->course);
    g_string_append_printf(out, "\n\n**%s.** %s for release, as of %s.\n", headline,
                           obstacles->len ? "Not ready" : "Ready", written);
    for (guint column = 0; column < overview->models->len; column++)
        write_machine(out, overview, column);
    g_string_append(out, overview->models->len ? "\n" : "");
    for (guint i = 0; i < MIN(overview->groups->len, GROUPS_LISTED); i++)
        write_group(out, overview->groups->pdata[i]);
    if (overview->groups->len > GROUPS_LISTED)
        g_string_append_printf(out, "\nThe table has the results of %u more causes.\n",
                               overview->groups->len - GROUPS_LISTED);
    if (overview->groups->len)
        g_string_append(
            out,
            "\nIn a checkout that did not record this night, first run `gpurec import --no-transcripts " REPORT_OPEN_RESULTS
            "`. The report has that file.\n");
    write_matrix(out, overview);
    if (obstacles->len)
        write_obstacles(out, obstacles);
    return g_string_free(out, FALSE);
}
