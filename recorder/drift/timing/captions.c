#include "drift/timing/captions.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/text/output.h"
#include "drift/timing/series.h"

#include <string.h>

enum { CAPTION_WIDTH = 100, LONGEST_LINE = 400, HEADER_REACH = 80, MOST_KEYS = 3 };

static char *trimmed(const char *text, size_t length) {
    static GRegex *ends;
    g_autofree char *part = g_strndup(text, length);
    g_autofree char *valid =
        g_utf8_make_valid(g_strdelimit(part, (char[]){HIDDEN_DATE, HIDDEN_IGNORED, '\0'}, ' '), -1);
    return g_regex_replace_literal(
        text_regex(&ends, "^[\\s:=,;|*#>)\\]-]+|(?:[\\s:=,;|*#(\\[~>-]|\\.\\.+)+$"), valid, -1, 0,
        "", 0, NULL);
}

static char *line_at(Output *output, guint at) {
    g_autoptr(Line) line = output_line(output, at);
    return line_text_slice(&line->text, 0, MIN(line->text.length, LONGEST_LINE));
}

typedef struct {
    guint start, end;
} Column;

/* Wide gaps, bars or commas part a table's columns, or else every gap does. */
static GArray *split_columns(const char *text, bool at_every_gap) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (guint at = 0; text[at += (guint)strspn(text + at, " \t|,")];) {
        Column column = {at, at};
        while (text[at] && !strchr("\t|,", text[at]) &&
               !(text[at] == ' ' && (at_every_gap || strchr(" |", text[at + 1]))))
            at++;
        column.end = at;
        g_array_append_val(columns, column);
    }
    return columns;
}

typedef struct {
    Output *output;
    GArray *starts;     /* guint: of each line */
    GHashTable *series; /* a line's start, and the array of the Series in it */
} Page;

static bool holds_value(const GPtrArray *in_line, const Column *column) {
    EACH (const Series, series, in_line)
        if (series->start >= column->start && series->start < column->end)
            return true;
    return false;
}

/* Goes up from the line `*number`, counted from 0, past measured lines and rules such as "-----",
 * and returns the next line. A blank one ends the search, unless `past_blanks`. */
static char *line_above(const Page *page, guint *number, bool past_blanks) {
    for (guint reach = HEADER_REACH; *number && reach; reach--) {
        guint start = g_array_index(page->starts, guint, --*number);
        g_autofree char *text = g_hash_table_contains(page->series, GUINT_TO_POINTER(start))
                                    ? NULL
                                    : line_at(page->output, start);
        if (text && !past_blanks && !text[strspn(text, " \t\r")])
            return NULL;
        if (text && text[strspn(text, " \t\r-=+|:_")])
            return g_steal_pointer(&text);
    }
    return NULL;
}

static char *column_text(const char *line, const GArray *columns, guint index) {
    const Column *column = &g_array_index(columns, Column, index);
    return trimmed(line + column->start, column->end - column->start);
}

/* A name that a header has twice takes its meaning from `groups`, the line over the header, if that
 * has two columns: "to the device", "to the host". */
static char *column_name(const char *header, const GArray *names, guint index, const char *groups) {
    g_autofree char *name = column_text(header, names, index);
    g_autoptr(GArray) columns = split_columns(groups ? groups : "", false);
    guint count = 0, place = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *other = column_text(header, names, i);
        count += g_str_equal(other, name);
        place += i < index && g_str_equal(other, name);
    }
    g_autofree char *group =
        count > 1 && count == columns->len ? column_text(groups, columns, place) : NULL;
    return group ? g_strconcat(group, ", ", name, NULL) : g_steal_pointer(&name);
}

static char *caption_in_table(const Page *page, const Series *series, const GPtrArray *in_line,
                              const char *row, bool at_every_gap) {
    static GRegex *letter;
    g_autofree char *start = trimmed(row, ((const Series *)in_line->pdata[0])->start);
    guint number = output_line_number(page->output, series->line) - 1;
    /* A row of bare numbers belongs to the last header, whatever gap lies between. */
    g_autofree char *header = line_above(page, &number, !text_matches(&letter, "\\pL", start));
    g_autofree char *groups = header ? line_above(page, &number, false) : NULL;
    g_autoptr(GArray) cells = split_columns(row, at_every_gap),
                      names = split_columns(header ? header : "", at_every_gap);
    if (cells->len < 2 || cells->len != names->len)
        return NULL;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (guint i = 0, told = 0; i < cells->len; i++) {
        const Column *cell = &g_array_index(cells, Column, i);
        g_autofree char *name = column_name(header, names, i, groups),
                        *value = column_text(row, cells, i);
        if (series->start >= cell->start && series->start < cell->end)
            return keys->len ? g_strconcat(name, keys->str, NULL) : NULL;
        if (!holds_value(in_line, cell) && told < MOST_KEYS)
            g_string_append_printf(keys, "%s%s is %s", told++ ? " and " : ", where ", name, value);
    }
    return NULL;
}

/* The words before the value; for a later value in its line, with those before the first. */
static char *caption_in_sentence(const Series *series, const GPtrArray *in_line, const char *row) {
    const Series *first = in_line->pdata[0];
    guint from = 0, length = (guint)strlen(row);
    EACH (const Series, other, in_line)
        from = other->end <= series->start ? MAX(from, other->end) : from;
    g_autofree char *start = trimmed(row, MIN(first->start, length));
    g_autofree char *own =
        from && series->start <= length ? trimmed(row + from, series->start - from) : g_strdup("");
    if (*start || *own)
        return g_strconcat(start, *start && *own ? ": " : "", own, NULL);
    return trimmed(row + MIN(series->end, length), length - MIN(series->end, length));
}

static char *caption_of(const Page *page, const Series *series) {
    const GPtrArray *in_line = g_hash_table_lookup(page->series, GUINT_TO_POINTER(series->line));
    guint place = 0, number = output_line_number(page->output, series->line), up = number - 1;
    g_autofree char *row = line_at(page->output, series->line);
    g_autofree char *caption = caption_in_table(page, series, in_line, row, false);
    if (!caption && output_table_header(page->output, series->line))
        caption = caption_in_table(page, series, in_line, row, true);
    if (!caption) {
        g_autofree char *above = line_above(page, &up, false);
        g_autofree char *words = caption_in_sentence(series, in_line, row);
        /* An indented line stands under a heading. */
        g_autofree char *heading = above && strspn(row, " \t") > strspn(above, " \t")
                                       ? trimmed(above, strlen(above))
                                       : NULL;
        caption = g_strconcat(heading ? heading : "", heading && *words ? ": " : "", words, NULL);
    }
    g_autofree char *shown = text_excerpt(*caption          ? caption
                                          : series->is_rate ? "a rate"
                                                            : "a time",
                                          CAPTION_WIDTH);
    g_ptr_array_find((GPtrArray *)in_line, series, &place);
    return in_line->len > 1 ? g_strdup_printf("%s (line %u, value %u)", shown, number, place + 1)
                            : g_strdup_printf("%s (line %u)", shown, number);
}

GHashTable *captions_of(const Result *result) {
    GHashTable *captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const Sample *sample = result_shown_sample(result);
    if (!sample)
        return captions;
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    g_ptr_array_add(samples, (void *)sample);
    g_autoptr(SeriesSet) set = series_gather(samples, result->rules, CARD_SHARED);
    if (!set->all->len)
        return captions;
    g_autoptr(GBytes) start = g_bytes_new_from_bytes(
        sample->outcome.output, 0, MIN(g_bytes_get_size(sample->outcome.output), MOST_BYTES_READ));
    g_autoptr(LineCache) cache = line_cache_new(result->rules->ignore);
    g_autoptr(Output) output = output_new(start, cache);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) by_line =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint at = 0; at < output->size; at = output_next(output, at))
        g_array_append_val(starts, at);
    EACH (Series, series, set->all) {
        if (!g_hash_table_contains(by_line, GUINT_TO_POINTER(series->line)))
            g_hash_table_insert(by_line, GUINT_TO_POINTER(series->line), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_line, GUINT_TO_POINTER(series->line)), series);
    }
    EACH (const Series, series, set->all)
        g_hash_table_insert(captions, g_strdup(series->timing.key),
                            caption_of(&(Page){output, starts, by_line}, series));
    return captions;
}

char *caption_of_label(const char *label) {
    g_autofree char *words = trimmed(label, strcspn(label, "#"));
    return g_strconcat("printed", *words ? " after " : "", words, NULL);
}
