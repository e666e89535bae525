#include "render/sources.h"

#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"
#include "render/markup.h"
#include "render/terminal.h"

#include <stdio.h>
#include <string.h>

enum { LINE_BYTES = 400 };

static const struct {
    const char *name, *words;
} omissions[] = {[OMISSION_BINARY] = {"binary", "it is binary"},
                 [OMISSION_TOO_LARGE] = {"too-large", "it is too large to show"},
                 [OMISSION_NOT_STORED] = {"not-stored", "the record lacks a version of it"},
                 [OMISSION_LINE_ENDS] = {"line-ends", "only its line ends differ"}};

typedef struct {
    const char *name, *sign;
    Style style;
} LineKind;

static const LineKind same = {"same", " ", STYLE_PLAIN}, removed = {"removed", "-", STYLE_REMOVED},
                      added = {"added", "+", STYLE_ADDED};

static const LineKind *kind_of(const SourceLine *line) {
    return !line->after ? &removed : line->before ? &same : &added;
}

static guint shown_number(const SourceLine *line) {
    return line->after ? line->after : line->before;
}

static char *shown_text(const SourceLine *line, bool whole) {
    return shortened(line->text, strlen(line->text), whole ? G_MAXSIZE : LINE_BYTES);
}

/* "day04/add.cu", "day04/cat.png (added; it is binary)" */
static char *file_heading(const FileDiff *file) {
    const char *change = file_change_names[file->change];
    if (file->omission)
        return g_strdup_printf("%s (%s; %s)", file->path, change, omissions[file->omission].words);
    return file->change == FILE_CHANGED ? g_strdup(file->path)
                                        : g_strdup_printf("%s (%s)", file->path, change);
}

static void print_file(const FileDiff *file, bool whole) {
    g_autofree char *heading = file_heading(file);
    print_line(STYLE_PLAIN, "  source: %s", heading);
    EACH (const SourceLine, line, file->lines) {
        const LineKind *kind = kind_of(line);
        g_autofree char *text = shown_text(line, whole);
        if (line->follows_gap)
            print_line(STYLE_FAINT, "     ... |");
        /* print_line would spell its tabs out. */
        printf("  %s%s %4u | %s%s\n", paint(kind->style), kind->sign, shown_number(line), text,
               paint(STYLE_PLAIN));
    }
    if (file->left_out)
        print_line(STYLE_PLAIN, "     ... | %u more line%s; `diff --full` shows all",
                   file->left_out, text_plural(file->left_out));
}

void print_sources(const SourceDiff *diff, bool whole) {
    if (!diff)
        return;
    EACH (const FileDiff, file, diff->files)
        print_file(file, whole);
    if (diff->left_out)
        print_line(STYLE_PLAIN, "  source: %u more file%s; `diff --full` shows all", diff->left_out,
                   text_plural(diff->left_out));
}

static json_t *number_json(guint number) {
    return number ? json_integer(number) : json_null();
}

static json_t *file_json(const FileDiff *file, bool whole) {
    json_t *lines = json_array();
    EACH (const SourceLine, line, file->lines) {
        g_autofree char *text = shown_text(line, whole);
        json_array_append_new(lines, json_pack("{ss so so ss}", "kind", kind_of(line)->name,
                                               "before", number_json(line->before), "after",
                                               number_json(line->after), "text", text));
    }
    return json_pack("{ss ss ss? so si}", "path", file->path, "change",
                     file_change_names[file->change], "omitted", omissions[file->omission].name,
                     "lines", lines, "left_out", file->left_out);
}

json_t *sources_json(const SourceDiff *diff, bool whole) {
    if (!diff)
        return json_null();
    json_t *files = json_array();
    EACH (const FileDiff, file, diff->files)
        json_array_append_new(files, file_json(file, whole));
    return json_pack("{so si}", "files", files, "left_out", diff->left_out);
}

static void html_file(GString *out, const FileDiff *file) {
    g_autofree char *heading = file_heading(file);
    markup(out, "<p><code>%s</code></p>\n", heading);
    if (!file->lines->len)
        return;
    markup(out, "<table class=\"diff source\"><tbody>\n");
    EACH (const SourceLine, line, file->lines) {
        const LineKind *kind = kind_of(line);
        g_autofree char *text = shown_text(line, false);
        if (line->follows_gap)
            markup(out, "<tr class=\"gap\"><td colspan=\"2\">…</td></tr>\n");
        markup(out, "<tr class=\"line-%s\"><td class=\"number\">%u %s</td><td>%s</td></tr>\n",
               kind->name, shown_number(line), kind->sign, text);
    }
    if (file->left_out)
        markup(out,
               "<tr class=\"gap\"><td colspan=\"2\">%u more line%s: see gpurec diff --full</td>"
               "</tr>\n",
               file->left_out, text_plural(file->left_out));
    markup(out, "</tbody></table>\n");
}

void html_sources(GString *out, const SourceDiff *diff) {
    if (!diff)
        return;
    markup(out, "<section><h2>Changed sources</h2>\n");
    EACH (const FileDiff, file, diff->files)
        html_file(out, file);
    if (diff->left_out)
        markup(out, "<p><small>%u more file%s: see gpurec diff --full</small></p>\n",
               diff->left_out, text_plural(diff->left_out));
    markup(out, "</section>\n");
}
