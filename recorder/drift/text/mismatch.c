#include "drift/text/mismatch.h"

#include "base/text.h"
#include "drift/text/bounds.h"
#include "drift/text/hash_counts.h"
#include "drift/text/pairing.h"
#include "drift/text/suspected_measures.h"
#include "drift/text/timelike.h"

enum { QUOTE_WIDTH = 80, MOST_LEADING_TOKENS = 4, MOST_RISING = 1024, MANY_VALUES = 8 };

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
    Bounds bounds;
} Change;

static bool fits_at(const Change *change, guint index) {
    return token_fits(change->before, index, line_token(change->after, index), change->allowance) &&
           !bounds_reach(&change->bounds, change->after, index);
}

static Change change_of(const Pairing *pairing, const LinePair *pair, LineTemplate *before,
                        const Line *after) {
    return (Change){before, after, &pairing->allowance, {pairing->template, pair->index, before}};
}

static char *describe_whole_lines(const Change *change) {
    g_autofree char *from = line_quote(change->before->first), *to = line_quote(change->after);
    return g_strdup_printf("\"%s\" -> \"%s\"%s", from, to,
                           g_str_equal(from, to) ? " (in its spacing, or further on)" : "");
}

/* "unwritten 208 -> 0": the first changed stretch from `first` on, with the word that leads to it.
 */
static char *describe_change(const Change *change, guint first) {
    const Line *before = change->before->first;
    guint count = before->count == change->after->count ? before->count : 0;
    while (first < count && fits_at(change, first))
        first++;
    if (first >= count)
        return describe_whole_lines(change);
    guint last = first, lead = first;
    while (last + 1 < count && !fits_at(change, last + 1))
        last++;
    while (lead > 0 && first - lead < MOST_LEADING_TOKENS &&
           line_token(before, --lead)->kind != TOKEN_WORD) {
    }
    g_autofree char *from = quote_tokens(before, lead, last);
    g_autofree char *to = quote_tokens(change->after, first, last);
    return g_strdup_printf(
        "%s -> %s%s", from, to,
        bounds_reach(&change->bounds, change->after, first) ? ", beyond its usual range" : "");
}

static char *describe(const Pairing *pairing, const LinePair *pair, guint first_token) {
    Place place = pair->after.output ? pair->after : pair->before;
    guint number = output_line_number(place.output, place.at);
    g_autoptr(Line) line = place_line(place);
    if (pair->kind != ROW_CHANGED) {
        g_autofree char *text = line_quote(line);
        return g_strdup_printf("line %u is %s: %s", number, pair->after.output ? "new" : "gone",
                               *text ? text : "(empty)");
    }
    g_auto(LineTemplate) before = fixed_line_open(pairing->template->fixed, pair->index);
    Change change = change_of(pairing, pair, &before, line);
    g_autofree char *text = describe_change(&change, first_token);
    return g_strdup_printf("line %u: %s", number, text);
}

typedef struct {
    Mismatch *mismatch;
    guint described;
    GPtrArray *slight; /* char *: descriptions of lines that moved by rounding, which come last */
    guint64 balance;   /* the hashes of the lines that came, less those of the lines that went */
    Place last;        /* the output's latest line */
    guint moved;       /* steady numbers that changed by more than their last digits */

    /* Of the line in hand. */
    Size size;
    guint worst_token; /* the first that is of this size */
} Search;

static void note_size(Search *search, Size size, guint token) {
    if (size_weight(size) <= size_weight(search->size))
        return;
    search->size = size;
    search->worst_token = token;
}

static void note_rewording(Search *search, guint token) {
    search->mismatch->departs = search->mismatch->reworded = search->mismatch->substantial = true;
    note_size(search, SIZE_LARGE, token);
}

static void note_reshaping(Search *search, const Line *line) {
    search->mismatch->signature += line_prose(line) ? line->format : line->text.hash;
    search->mismatch->reshaped = true;
    note_rewording(search, 0);
}

static void note_stray(Search *search, const Change *change, guint index, guint field,
                       Reach reach) {
    Mismatch *mismatch = search->mismatch;
    bitset_add(mismatch->strays, field);
    if (reach == REACH_FAR)
        bitset_add(mismatch->far, field);
    Rising rising = {field, token_value(line_token(change->after, index))};
    if (mismatch->rising->len < MOST_RISING && bounds_rose(&change->bounds, index))
        g_array_append_val(mismatch->rising, rising);
    mismatch->unseeded |= !bounds_steady_when_traced(&change->bounds, index);
    note_size(search, SIZE_LARGE, index);
}

static void note_steady_value(Search *search, const Change *change, guint index, guint field) {
    Mismatch *mismatch = search->mismatch;
    const Line *before = change->before->first;
    const Token *expected = line_token(before, index), *token = line_token(change->after, index);
    mismatch->departs = true;
    bitset_add(mismatch->values, field);
    mismatch->signature += token_hash(token, field);
    if (expected->kind != TOKEN_NUMBER || token->kind != TOKEN_NUMBER) {
        note_rewording(search, index);
        return;
    }
    if (!differ_by_rounding(expected, token)) {
        mismatch->substantial = true;
        mismatch->precise |= number_is_precise(expected) || ++search->moved >= MANY_VALUES;
    }
    note_size(search, size_of_change(before, change->after, index), index);
    mismatch->timelike =
        mismatch->timelike || is_timelike(before, index) || line_ranks_times(before);
}

/* For lines whose tokens pair up. */
static void note_tokens(Search *search, const Change *change, guint first_field) {
    bool any = false;
    for (guint i = 0; i < change->after->count; i++) {
        Reach reach = REACH_WITHIN;
        if (!token_fits(change->before, i, line_token(change->after, i), change->allowance))
            note_steady_value(search, change, i, first_field + i);
        else if ((reach = bounds_reach(&change->bounds, change->after, i)))
            note_stray(search, change, i, first_field + i, reach);
        else
            continue;
        any = true;
        tally_pair(search->mismatch->tally, line_token(change->before->first, i),
                   line_token(change->after, i), (Spot){search->last.at, i});
    }
    if (!any)
        note_reshaping(search, change->after); /* in its spacing, or in a date */
}

static void note_changed_line(Search *search, const Pairing *pairing, const LinePair *pair,
                              Line *after) {
    const FixedLines *fixed = pairing->template->fixed;
    g_auto(LineTemplate) before = fixed_line_open(fixed, pair->index);
    /* A line that fits has only strays, which are weighed apart. */
    if (!search->mismatch->factual && !line_fits(&before, after, &pairing->allowance))
        search->mismatch->factual = !differs_in_suspected_measures(
            &before, output_table_header(pair->before.output, pair->before.at), after,
            &pairing->allowance);
    if (before.traits->ragged || before.first->count != after->count) {
        note_reshaping(search, after);
        tally_uneven(search->mismatch->tally, &before, after, search->last.at, &pairing->allowance);
        return;
    }
    Change change = change_of(pairing, pair, &before, after);
    note_tokens(search, &change, fixed_line_first_field(fixed, pair->index));
}

static void note_lone_line(Search *search, const Line *before, const Line *after) {
    Place last = search->last;
    g_assert(before || after);
    note_reshaping(search, after ? after : before);
    search->mismatch->factual = true;
    if (after)
        tally_new_line(search->mismatch->tally, after, last.at);
    else
        tally_lost_line(search->mismatch->tally, before,
                        last.output ? output_next(last.output, last.at) : 0);
}

static void note_pair(const Pairing *pairing, const LinePair *pair, void *data) {
    Search *search = data;
    Mismatch *mismatch = search->mismatch;
    if (pair->after.output)
        search->last = pair->after;
    if (pair->kind == ROW_SAME)
        return;
    g_autoptr(Line) before = place_line(pair->before);
    g_autoptr(Line) after = place_line(pair->after);
    search->balance += (after ? after->text.hash : 0) - (before ? before->text.hash : 0);
    search->size = SIZE_ROUNDING;
    search->worst_token = 0;
    if (before && after)
        note_changed_line(search, pairing, pair, after);
    else
        note_lone_line(search, before, after);
    mismatch->lines++;
    mismatch->verbal |= (before ? line_prose(before) : 0) != (after ? line_prose(after) : 0);
    mismatch->size = size_worse(mismatch->size, search->size);
    mismatch->nonfinite |=
        after && line_has_nonfinite(after) && !(before && line_has_nonfinite(before));
    GPtrArray *list = search->size == SIZE_ROUNDING ? search->slight : mismatch->descriptions;
    if (list->len < search->described)
        g_ptr_array_add(list, describe(pairing, pair, search->worst_token));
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

static Mismatch *mismatch_new(const Template *template, GBytes *output) {
    guint fields = template->fixed->fields->len;
    Mismatch mismatch = {.descriptions = g_ptr_array_new_with_free_func(g_free),
                         .size = SIZE_ROUNDING,
                         .tally = tally_new(output),
                         .values = bitset_new(fields),
                         .strays = bitset_new(fields),
                         .far = bitset_new(fields),
                         .rising = g_array_new(FALSE, FALSE, sizeof(Rising))};
    return g_memdup2(&mismatch, sizeof mismatch);
}

Mismatch *mismatch_find(const Template *template, GBytes *output, guint described) {
    g_autoptr(Pairing) pairing = pairing_new(template, output);
    g_autoptr(Mismatch) mismatch = mismatch_new(template, output);
    g_autoptr(GPtrArray) slight = g_ptr_array_new_with_free_func(g_free);
    Search search = {.mismatch = mismatch, .described = described, .slight = slight};
    pairing_visit(pairing, note_pair, &search);
    if (!mismatch->lines)
        return NULL;
    while (slight->len && mismatch->descriptions->len < described)
        g_ptr_array_add(mismatch->descriptions, g_ptr_array_steal_index(slight, 0));
    mismatch->reordered = search.balance == 0 && changed_formats_repeat(pairing);
    if (mismatch->reordered)
        mismatch->size = SIZE_LARGE;
    return g_steal_pointer(&mismatch);
}

void mismatch_free(Mismatch *mismatch) {
    g_ptr_array_unref(mismatch->descriptions);
    tally_free(mismatch->tally);
    g_free(mismatch->values);
    g_free(mismatch->strays);
    g_free(mismatch->far);
    g_array_unref(mismatch->rising);
    g_free(mismatch);
}
