#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/markdown.h"
#include "render/overview_text.h"
#include "render/report.h"

/* A summary gets pasted into pull requests, which limit its length. */
enum { ITEMS_LISTED = 20 };

static void put_rest(GString *out, guint count) {
    if (count > ITEMS_LISTED)
        g_string_append_printf(out, "- and %u more\n", count - ITEMS_LISTED);
}

static void write_group(GString *out, const Group *group) {
    markdown(out, "\n## ", group->title);
    g_string_append_printf(out, "%s\n\n", standing_size_note(group->standings->pdata[0]));
    for (guint i = 0; i < MIN(group->standings->len, ITEMS_LISTED); i++) {
        const Standing *standing = group->standings->pdata[i];
        markdown(out, "- ", standing_word(standing));
        if (standing->since)
            markdown(out, " since ", standing->since);
        markdown(out, ": ", standing->result->lesson);
        markdown(out, " on ", model_label(standing_model(standing)));
        markdown(out, ": ", standing_headline(standing));
        for (guint at = standing_is_doubted(standing); at < standing->result->doubts->len; at++)
            markdown(out, "\n  - doubt: ",
                     ((const Doubt *)standing->result->doubts->pdata[at])->summary);
        g_string_append_c(out, '\n');
    }
    put_rest(out, group->standings->len);
    /* Indented, since no text on one line can end such a block. */
    g_string_append(out, "\nTo settle:\n\n");
    EACH (const char, command, group->commands) {
        g_autofree char *line = text_line(command);
        g_string_append_printf(out, "    %s\n", line);
    }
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
                                   cell ? standing_word(cell) : "no record", stress,
                                   cell ? standing_size_note(cell) : "",
                                   cell && cell->outdated ? " (out of date)" : "");
        }
        g_string_append(out, " |");
    }
    g_string_append_c(out, '\n');
}

static void write_obstacles(GString *out, const GPtrArray *obstacles) {
    g_string_append(out, "\n## Obstacles to a release\n\n");
    for (guint i = 0; i < MIN(obstacles->len, ITEMS_LISTED); i++) {
        const Obstacle *obstacle = obstacles->pdata[i];
        g_autofree char *text = obstacle_text(obstacle);
        markdown(out, "- ", obstacle->kind);
        markdown(out, ": ", text);
        g_string_append_c(out, '\n');
    }
    put_rest(out, obstacles->len);
}

char *report_markdown(const Overview *overview) {
    const GPtrArray *obstacles = overview->gate->obstacles;
    g_autofree char *headline = overview_headline(overview);
    g_autofree char *written = text_moment(overview->written);
    GString *out = g_string_new(NULL);
    markdown(out, "# ", overview->course);
    g_string_append_printf(out, "\n\n**%s.** %s for release, as of %s.\n", headline,
                           obstacles->len ? "Not ready" : "Ready", written);
    EACH (const Group, group, overview->groups)
        write_group(out, group);
    write_matrix(out, overview);
    if (obstacles->len)
        write_obstacles(out, obstacles);
    return g_string_free(out, FALSE);
}
