#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/overview_text.h"
#include "render/report.h"

#include <string.h>

/* A summary gets pasted into pull requests, which limit its length. */
enum { ITEMS_LISTED = 20 };

/* Appends `before` as it is, and then `text` so that it is neither markup nor a link. */
static void put(GString *out, const char *before, const char *text) {
    g_string_append(out, before);
    g_autofree char *line = text_line(text);
    for (const char *c = line; *c; c++) {
        bool starts_link = g_str_has_prefix(c, "://") ||
                           (*c == '.' && c - line >= 3 && !g_ascii_strncasecmp(c - 3, "www", 3));
        if (*c == '<')
            g_string_append(out, "&lt;");
        else if (starts_link || strchr("\\`*_[]|~$#&@", *c))
            g_string_append_printf(out, "\\%c", *c);
        else
            g_string_append_c(out, *c);
    }
}

static void put_rest(GString *out, guint count) {
    if (count > ITEMS_LISTED)
        g_string_append_printf(out, "- and %u more\n", count - ITEMS_LISTED);
}

static void write_group(GString *out, const Group *group) {
    put(out, "\n## ", group->title);
    g_string_append_printf(out, "%s\n\n", standing_size_note(group->standings->pdata[0]));
    for (guint i = 0; i < MIN(group->standings->len, ITEMS_LISTED); i++) {
        const Standing *standing = group->standings->pdata[i];
        put(out, "- ", standing_word(standing));
        if (standing->since)
            put(out, " since ", standing->since);
        put(out, ": ", standing->result->lesson);
        put(out, " on ", model_label(standing_model(standing)));
        put(out, ": ", standing_headline(standing));
        for (guint at = standing_is_doubted(standing); at < standing->result->doubts->len; at++)
            put(out,
                "\n  - doubt: ", ((const Doubt *)standing->result->doubts->pdata[at])->summary);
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
        put(out, " | ", model_label(run->environment.model));
    g_string_append(out, " |\n|");
    for (guint column = 0; column <= overview->models->len; column++)
        g_string_append(out, "---|");
    for (guint row = 0; row < overview->lessons->len; row++) {
        put(out, "\n| ", overview->lessons->pdata[row]);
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
        put(out, "- ", obstacle->kind);
        put(out, ": ", text);
        g_string_append_c(out, '\n');
    }
    put_rest(out, obstacles->len);
}

char *report_markdown(const Overview *overview) {
    const GPtrArray *obstacles = overview->gate->obstacles;
    g_autofree char *headline = overview_headline(overview);
    g_autofree char *written = text_moment(overview->written);
    GString *out = g_string_new(NULL);
    put(out, "# ", overview->course);
    g_string_append_printf(out, "\n\n**%s.** %s for release, as of %s.\n", headline,
                           obstacles->len ? "Not ready" : "Ready", written);
    EACH (const Group, group, overview->groups)
        write_group(out, group);
    write_matrix(out, overview);
    if (obstacles->len)
        write_obstacles(out, obstacles);
    return g_string_free(out, FALSE);
}
