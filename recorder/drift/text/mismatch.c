#include "drift/text/mismatch.h"

#include "base/text.h"
#include "drift/text/hash_counts.h"
#include "drift/text/pairing.h"

enum { QUOTE_WIDTH = 80, MOST_LEADING_TOKENS = 4 };

static char *quote(const Line *line, guint start, guint end) {
    g_autofree char *text = line_text_shown(&line->text, start, end);
    return text_excerpt(text, QUOTE_WIDTH);
}

char *line_quote(const Line *line) {
    return quote(line, 0, line->text.length);
}

static char *quote_tokens(const Line *line, guint first, guint last) {
    guint start = line_token(line, first)->start;
    return quote(line, start, token_end(line_token(line, last)));
}

/* A line of the baseline, and the line that stands in its place and doesn't fit. */
typedef struct {
    LineTemplate *before;
    const Line *after;
    const Allowance *allowance;
} Change;

static bool fits_at(const Change *change, guint index) {
    return token_fits(change->before, index, line_token(change->after, index), change->allowance);
}

static char *describe_whole_lines(const Change *change) {
    g_autofree char *from = line_quote(change->before->first), *to = line_quote(change->after);
    return g_strdup_printf("\"%s\" -> \"%s\"%s", from, to,
                           g_str_equal(from, to) ? " (in its spacing, or further on)" : "");
}

/* "unwritten 208 -> 0": the first changed stretch, with the word that leads up to it. */
static char *describe_change(const Change *change) {
    const Line *before = change->before->first;
    guint count = before->count == change->after->count ? before->count : 0, first = 0;
    while (first < count && fits_at(change, first))
        first++;
    if (first == count)
        return describe_whole_lines(change);
    guint last = first, lead = first;
    while (last + 1 < count && !fits_at(change, last + 1))
        last++;
    while (lead > 0 && first - lead < MOST_LEADING_TOKENS &&
           line_token(before, --lead)->kind != TOKEN_WORD) {
    }
    g_autofree char *from = quote_tokens(before, lead, last);
    g_autofree char *to = quote_tokens(change->after, first, last);
    return g_strdup_printf("%s -> %s", from, to);
}

static char *describe(const Pairing *pairing, const LinePair *pair) {
    Place place = pair->after.output ? pair->after : pair->before;
    guint number = output_line_number(place.output, place.at);
    g_autoptr(Line) line = place_line(place);
    if (pair->kind != ROW_CHANGED) {
        g_autofree char *text = line_quote(line);
        return g_strdup_printf("line %u is %s: %s", number, pair->after.output ? "new" : "gone",
                               *text ? text : "(empty)");
    }
    g_auto(LineTemplate) before = fixed_line_open(pairing->template->fixed, pair->index);
    g_autofree char *text = describe_change(&(Change){&before, line, &pairing->allowance});
    return g_strdup_printf("line %u: %s", number, text);
}

/* Returns whether numbers differ, and nothing else. */
static bool note_changed_values(Mismatch *mismatch, const Pairing *pairing, guint index,
                                const Line *after) {
    const FixedLines *fixed = pairing->template->fixed;
    g_auto(LineTemplate) before = fixed_line_open(fixed, index);
    if (before.traits->ragged || before.first->count != after->count)
        return false;
    Change change = {&before, after, &pairing->allowance};
    bool any = false;
    for (guint i = 0; i < after->count; i++) {
        if (fits_at(&change, i))
            continue;
        const Token *expected = line_token(before.first, i), *token = line_token(after, i);
        bitset_add(mismatch->values, fixed_line_first_field(fixed, index) + i);
        if (expected->kind != TOKEN_NUMBER || token->kind != TOKEN_NUMBER)
            return false;
        mismatch->substantial = mismatch->substantial || !differ_by_rounding(expected, token);
        any = true;
    }
    return any;
}

typedef struct {
    Mismatch *mismatch;
    guint described;
    guint64 balance; /* the hashes of the lines that came, less those of the lines that went */
} Search;

static void note_pair(const Pairing *pairing, const LinePair *pair, void *data) {
    Search *search = data;
    Mismatch *mismatch = search->mismatch;
    if (pair->kind == ROW_SAME)
        return;
    if (mismatch->lines++ < search->described)
        g_ptr_array_add(mismatch->descriptions, describe(pairing, pair));
    g_autoptr(Line) before = place_line(pair->before);
    g_autoptr(Line) after = place_line(pair->after);
    search->balance += (after ? after->text.hash : 0) - (before ? before->text.hash : 0);
    mismatch->nonfinite |=
        after && line_has_nonfinite(after) && !(before && line_has_nonfinite(before));
    if (!before || !after || !note_changed_values(mismatch, pairing, pair->index, after))
        mismatch->reworded = mismatch->substantial = true;
}

static void note_format(G_GNUC_UNUSED const Pairing *pairing, const LinePair *pair, void *counts) {
    g_autoptr(Line) after = pair->kind == ROW_SAME ? NULL : place_line(pair->after);
    if (after)
        hashes_increase(counts, after->format, 0);
}

/* Whether every line that differs has a format that the output has more than once. What threads
 * print with device printf comes in the order in which their blocks happen to run. */
static bool changed_formats_repeat(const Pairing *pairing) {
    g_autoptr(GHashTable) counts = hashes_new();
    pairing_visit(pairing, note_format, counts);
    const Output *output = pairing->output;
    guint repeating = 0;
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        if (hashes_have(counts, line->format))
            repeating += hashes_increase(counts, line->format, 1) == 2;
    }
    return repeating == g_hash_table_size(counts);
}

Mismatch *mismatch_find(const Template *template, GBytes *output, guint described) {
    g_autoptr(Pairing) pairing = pairing_new(template, output);
    g_autoptr(Mismatch) mismatch = g_new0(Mismatch, 1);
    mismatch->descriptions = g_ptr_array_new_with_free_func(g_free);
    mismatch->values = bitset_new(template->fixed->fields->len);
    Search search = {.mismatch = mismatch, .described = described};
    pairing_visit(pairing, note_pair, &search);
    if (!mismatch->lines)
        return NULL;
    mismatch->reordered = search.balance == 0 && changed_formats_repeat(pairing);
    return g_steal_pointer(&mismatch);
}

void mismatch_free(Mismatch *mismatch) {
    g_ptr_array_unref(mismatch->descriptions);
    g_free(mismatch->values);
    g_free(mismatch);
}
