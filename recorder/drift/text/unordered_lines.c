#include "drift/text/unordered_lines.h"

#include "drift/text/hash_counts.h"
#include "drift/text/line_sort.h"

#include <xxhash.h>

/* Lines are compared as multisets by adding one run's hashes and subtracting the other's: the
 * balance is 0 where both have the same. Each run has a seed, so that runs can't cancel out. */
static guint64 share_of_balance(guint64 first, guint64 other, guint run) {
    return XXH3_64bits_withSeed(&first, sizeof first, run) -
           XXH3_64bits_withSeed(&other, sizeof other, run);
}

/* Adds to `moved` the formats that gave their place to another, and to `text_balances` the lines
 * that differ within a format. Returns whether both runs have the same formats, as often. */
static bool compare_with_first(const GPtrArray *runs, guint run, GHashTable *moved,
                               GHashTable *text_balances) {
    const LineList *firsts = runs->pdata[0], *others = runs->pdata[run];
    guint64 format_balance = 0;
    for (guint i = 0; i < firsts->count; i++) {
        if (places_have_same_bytes(line_list_place(firsts, i), line_list_place(others, i)))
            continue;
        g_autoptr(Line) first = line_list_line(firsts, i);
        g_autoptr(Line) other = line_list_line(others, i);
        if (first->format != other->format) {
            hashes_add(moved, first->format);
            format_balance += share_of_balance(first->format, other->format, run);
        } else if (first->text.hash != other->text.hash) {
            hashes_increase(text_balances, first->format,
                            share_of_balance(first->text.hash, other->text.hash, run));
        }
    }
    return format_balance == 0;
}

static void add_if_balanced(void *format, void *balance, void *formats) {
    if (!balance)
        g_hash_table_add(formats, format);
}

/* A format is unordered where its lines changed places while the runs, but for their order, agree:
 * on its text, or at least on the format if it traded places with another. */
GHashTable *unordered_formats_learn(const GPtrArray *runs) {
    g_autoptr(GHashTable) formats = hashes_new();
    g_autoptr(GHashTable) text_balances = hashes_new();
    for (guint run = 1; run < runs->len; run++)
        if (!compare_with_first(runs, run, formats, text_balances))
            return hashes_new();
    g_hash_table_foreach(text_balances, add_if_balanced, formats);
    return g_steal_pointer(&formats);
}

static int by_format_and_text(const Line *a, const Line *b) {
    if (a->format != b->format)
        return a->format < b->format ? -1 : 1;
    return line_text_compare(&a->text, &b->text);
}

static guint end_of_stretch(const LineList *lines, guint start, GHashTable *formats) {
    for (; start < lines->count; start++) {
        g_autoptr(Line) line = line_list_line(lines, start);
        if (!hashes_have(formats, line->format))
            break;
    }
    return start;
}

LineList *unordered_lines_sort(LineList *lines, GHashTable *formats) {
    if (!g_hash_table_size(formats))
        return lines;
    LineList *sorted = line_list_new(lines->output);
    for (guint start = 0, end; start < lines->count; start = end + 1) {
        end = end_of_stretch(lines, start, formats);
        if (end > start)
            lines_sort(lines, start, end, by_format_and_text, sorted);
        if (end < lines->count)
            line_list_add(sorted, line_list_place(lines, end).at);
    }
    line_list_free(lines);
    return sorted;
}
