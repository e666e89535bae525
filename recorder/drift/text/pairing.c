#include "drift/text/pairing.h"

#include "base/each.h"
#include "drift/text/align.h"
#include "drift/text/bounds.h"
#include "drift/text/tables.h"
#include "drift/text/unordered_lines.h"

static bool same_bytes_at(const Pairing *pairing, guint before, guint after) {
    return places_have_same_bytes(fixed_line_place(pairing->template->fixed, before),
                                  line_list_place(pairing->fixed, after));
}

static bool fits_at(guint before, guint after, const void *context) {
    const Pairing *pairing = context;
    if (same_bytes_at(pairing, before, after))
        return true;
    g_auto(LineTemplate) expected = fixed_line_open(pairing->template->fixed, before);
    g_autoptr(Line) line = line_list_line(pairing->fixed, after);
    return line_fits(&expected, line, &pairing->allowance);
}

/* Lines are paired with no regard to bounds, so a line whose fraction strays keeps its partner. */
static bool is_same_at(const Pairing *pairing, guint before, guint after) {
    if (same_bytes_at(pairing, before, after))
        return true;
    g_auto(LineTemplate) expected = fixed_line_open(pairing->template->fixed, before);
    g_autoptr(Line) line = line_list_line(pairing->fixed, after);
    return line_fits(&expected, line, &pairing->allowance) &&
           bounds_hold(&(Bounds){pairing->template, before, &expected}, line);
}

static bool same_format_at(const Pairing *pairing, guint index) {
    if (same_bytes_at(pairing, index, index))
        return true;
    g_autoptr(Line) before = place_line(fixed_line_place(pairing->template->fixed, index));
    g_autoptr(Line) after = line_list_line(pairing->fixed, index);
    return before->format == after->format;
}

/* Where only values changed, a diff could pair a table's rows by chance. */
static bool is_in_step(const Pairing *pairing) {
    if (pairing->fixed->count != pairing->template->fixed->count)
        return false;
    for (guint i = 0; i < pairing->fixed->count; i++)
        if (!same_format_at(pairing, i) && !fits_at(i, i, pairing))
            return false;
    return true;
}

static GArray *match_lines(const Pairing *pairing) {
    guint count = pairing->fixed->count;
    if (!is_in_step(pairing))
        return align(pairing->template->fixed->count, count, fits_at, pairing);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Match)), &(Match){0, 0, count}, 1);
}

Pairing *pairing_new(const Template *template, GBytes *bytes) {
    Pairing *pairing = g_new(Pairing, 1);
    Output *output = output_new(bytes, template->cache);
    *pairing = (Pairing){.template = template,
                         .output = output,
                         .allowance = {template->tolerance, template->pinned, template->of_runs,
                                       table_words_in(template->fixed, output)},
                         .unfixed = ignored_lines(output),
                         .lost = bitset_new(template->unfixed->size)};
    if (template->optional)
        optional_lines_match(template->optional, output, &pairing->allowance, pairing->unfixed,
                             pairing->lost);
    pairing->fixed =
        unordered_lines_sort(line_list_except(output, pairing->unfixed), template->unordered);
    pairing->matches = match_lines(pairing);
    return pairing;
}

void pairing_free(Pairing *pairing) {
    g_array_unref(pairing->matches);
    line_list_free(pairing->fixed);
    g_free(pairing->lost);
    g_free(pairing->unfixed);
    g_hash_table_unref(pairing->allowance.table_words);
    output_free(pairing->output);
    g_free(pairing);
}

typedef struct {
    const Pairing *pairing;
    PairVisitor *visit;
    void *data;
    guint before, after;                 /* the indexes of the next fixed lines */
    guint unfixed_before, unfixed_after; /* the offsets of the next others */
} Walk;

/* Visits the ignored and optional lines that start below these offsets. */
static void visit_unfixed(Walk *walk, guint before_limit, guint after_limit) {
    const Pairing *pairing = walk->pairing;
    const Template *template = pairing->template;
    for (guint at; (at = walk->unfixed_before) < before_limit;) {
        LinePair pair = {.kind = bitset_has(pairing->lost, at) ? ROW_LOST : ROW_SAME,
                         .before = {template->outputs->pdata[0], at}};
        walk->visit(pairing, &pair, walk->data);
        walk->unfixed_before = bitset_next(template->unfixed, at + 1);
    }
    for (guint at; (at = walk->unfixed_after) < after_limit;) {
        walk->visit(pairing, &(LinePair){.kind = ROW_SAME, .after = {pairing->output, at}},
                    walk->data);
        walk->unfixed_after = bitset_next(pairing->unfixed, at + 1);
    }
}

static RowKind kind_of_new_line(const Template *template, Place place) {
    if (!template->optional || !template->optional->allows_new_lines)
        return ROW_EXTRA;
    g_autoptr(Line) line = place_line(place);
    return line_has_nonfinite(line) ? ROW_EXTRA : ROW_SAME;
}

/* Visits the next fixed line of one side, or of both. */
static void visit_fixed(Walk *walk, bool has_before, bool has_after) {
    const Pairing *pairing = walk->pairing;
    LinePair pair = {.kind = ROW_LOST, .index = walk->before};
    if (has_before)
        pair.before = fixed_line_place(pairing->template->fixed, walk->before);
    if (has_after)
        pair.after = line_list_place(pairing->fixed, walk->after);
    if (has_before && has_after)
        pair.kind = is_same_at(pairing, walk->before, walk->after) ? ROW_SAME : ROW_CHANGED;
    else if (has_after)
        pair.kind = kind_of_new_line(pairing->template, pair.after);
    visit_unfixed(walk, pair.before.at, pair.after.at);
    walk->visit(pairing, &pair, walk->data);
    walk->before += has_before;
    walk->after += has_after;
}

void pairing_visit(const Pairing *pairing, PairVisitor *visit, void *data) {
    Walk walk = {pairing, visit, data, .unfixed_before = bitset_next(pairing->template->unfixed, 0),
                 .unfixed_after = bitset_next(pairing->unfixed, 0)};
    EACH_VALUE (const Match, match, pairing->matches) {
        /* Between two matches, lines pair up in order as changed, and the rest are alone. */
        while (walk.before < match->before || walk.after < match->after)
            visit_fixed(&walk, walk.before < match->before, walk.after < match->after);
        for (guint i = 0; i < match->length; i++)
            visit_fixed(&walk, true, true);
    }
    visit_unfixed(&walk, pairing->template->unfixed->size, pairing->unfixed->size);
}
