#include "drift/form.h"

#include "base/each.h"
#include "drift/measures.h"

#include <math.h>
#include <string.h>

enum { MOST_CHOICES = 2, LEAST_ROW_CELLS = 8, MOST_RUNS_COMPARED = 32 };
static const double rounding_spread = 1e-4, rounding_band = 1e-2;
static const double least_chance = 1e-4; /* of a cell being steady, for it to be masked */

static const Token *token_in_run(const Form *form, guint run, guint index) {
    return &form->lines[run]->tokens[index];
}

static guint count_distinct(const Form *form, guint index) {
    guint distinct = 0;
    for (guint run = 0; run < MIN(form->runs, MOST_RUNS_COMPARED); run++) {
        guint twin = 0;
        while (!token_equal(token_in_run(form, twin, index), token_in_run(form, run, index)))
            twin++;
        distinct += twin == run;
    }
    return distinct;
}

static bool is_plain_word(const Token *token) {
    for (guint i = 0; i < token->length; i++)
        if (!g_ascii_isalpha(token->text[i]))
            return false;
    return true;
}

static Mask learn_mask(const Form *form, guint index) {
    const Token *first = token_in_run(form, 0, index);
    bool varies = false, numbers = true, words = true;
    for (guint run = 0; run < form->runs; run++) {
        const Token *token = token_in_run(form, run, index);
        varies |= !token_equal(token, first);
        numbers &= token->kind == TOKEN_NUMBER;
        words &= is_plain_word(token);
    }
    if (first->measure)
        return MASK_MEASURE;
    if (!varies)
        return MASK_NONE;
    if (words && count_distinct(form, index) <= MOST_CHOICES)
        return MASK_CHOICE;
    double value = numbers ? token_value(first) : 0;
    bool rounding = numbers && token_has_fraction(first) && fabs(value) < 1e9; /* no clock */
    for (guint run = 1; rounding && run < form->runs; run++)
        rounding = fabs(token_value(token_in_run(form, run, index)) - value) <=
                   rounding_spread * fabs(value);
    return rounding ? MASK_ROUNDING : MASK_VALUE;
}

/* How many tokens all runs share at one end. Numbers and marks next to the ragged part may be
 * shared by chance, so it stops at a word. */
static guint shared_end(const Form *form, guint most, bool from_tail) {
    guint shared = 0;
    for (guint i = 0; i < most; i++) {
        const Line *first = form->lines[0];
        const Token *token = &first->tokens[from_tail ? first->count - 1 - i : i];
        for (guint run = 1; run < form->runs; run++) {
            const Line *line = form->lines[run];
            const Token *other = &line->tokens[from_tail ? line->count - 1 - i : i];
            if (token_equal(token, other))
                continue;
            if (token->kind != TOKEN_NUMBER || other->kind != TOKEN_NUMBER)
                return shared;
            form->masks[token - first->tokens] = MASK_VALUE;
        }
        if (token->kind == TOKEN_WORD && token->length > 1)
            shared = i + 1;
    }
    return shared;
}

Form form_learn(const Line *const *lines, guint runs) {
    const Line *first = lines[0];
    Form form = {.lines = g_memdup2(lines, runs * sizeof *lines),
                 .runs = runs,
                 .masks = g_new0(guint8, first->count + 1),
                 .exact =
                     !strpbrk(first->text, (char[]){OVERWRITTEN_DATE, OVERWRITTEN_IGNORED, 0})};
    guint fewest = first->count;
    for (guint run = 1; run < runs; run++) {
        form.ragged |= lines[run]->count != first->count;
        form.exact &= g_str_equal(lines[run]->text, first->text);
        fewest = MIN(fewest, lines[run]->count);
    }
    if (form.ragged) {
        form.head = shared_end(&form, fewest, false);
        form.tail = shared_end(&form, fewest - form.head, true);
    }
    for (guint i = 0; i < first->count; i++) {
        if (!form.ragged)
            form.masks[i] = (guint8)learn_mask(&form, i);
        else if (first->tokens[i].measure)
            form.masks[i] = MASK_MEASURE;
        else if (i >= form.head && i < first->count - form.tail)
            form.masks[i] = MASK_VALUE;
        form.exact &= !form.masks[i];
    }
    return form;
}

void form_clear(void *form) {
    g_free(((Form *)form)->lines);
    g_free(((Form *)form)->masks);
}

/* The cells of one column of a table, or of one row. */
typedef struct {
    Form *forms;
    guint index, count;
    bool is_column;
} Strip;

static Form *cell_at(const Strip *strip, guint cell, guint *index) {
    *index = strip->is_column ? strip->index : cell;
    return strip->is_column ? &strip->forms[cell] : strip->forms;
}

static guint token_hash(const void *data) {
    const Token *token = data;
    guint hash = token->kind;
    for (guint i = 0; token->kind != TOKEN_DATE && i < token->length; i++)
        hash = hash * 33 + (guchar)token->text[i];
    return hash;
}

static gboolean token_same(const void *a, const void *b) {
    return token_equal(a, b);
}

/* A steady cell is masked where the cells that vary take its value often enough, or where most of
 * its column varies and does so coarsely. */
static void mask_strip(const Strip *strip, bool one_format) {
    guint varying = 0, coarse = 0, values = 0, index = 0;
    for (guint cell = 0; cell < strip->count; cell++) {
        const Form *form = cell_at(strip, cell, &index);
        varying += form->masks[index] == MASK_VALUE || form->masks[index] == MASK_CHOICE;
    }
    if (varying < 2 || varying == strip->count || varying * 8 < strip->count)
        return;
    g_autoptr(GHashTable) counts = g_hash_table_new(token_hash, token_same);
    for (guint cell = 0; cell < strip->count; cell++) {
        const Form *form = cell_at(strip, cell, &index);
        if (form->masks[index] != MASK_VALUE && form->masks[index] != MASK_CHOICE)
            continue;
        coarse += count_distinct(form, index) * 2 <= form->runs;
        for (guint run = 0; run < form->runs; run++, values++) {
            void *token = (void *)token_in_run(form, run, index);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, token));
            g_hash_table_insert(counts, token, GUINT_TO_POINTER(count + 1));
        }
    }
    for (guint cell = 0; cell < strip->count; cell++) {
        Form *form = cell_at(strip, cell, &index);
        const Token *token = token_in_run(form, 0, index);
        double share = GPOINTER_TO_UINT(g_hash_table_lookup(counts, token)) / (double)values;
        bool by_chance = pow(share, form->runs - 1) > least_chance ||
                         (one_format && coarse && varying * 2 >= strip->count);
        if (!form->masks[index] && by_chance) {
            form->masks[index] = MASK_NEIGHBOUR;
            form->exact = false;
        }
    }
}

void forms_mask_neighbours(GArray *forms) {
    for (guint start = 0, end; start < forms->len; start = end) {
        Form *first = &g_array_index(forms, Form, start);
        const Line *line = first->lines[0];
        bool one_format = true;
        for (end = start + 1; end < forms->len && !first->ragged; end++) {
            const Form *next = &g_array_index(forms, Form, end);
            if (next->ragged || next->lines[0]->count != line->count)
                break;
            one_format &= next->lines[0]->skeleton == line->skeleton;
        }
        for (guint index = 0; index < line->count && !first->ragged; index++)
            mask_strip(&(Strip){first, index, end - start, true}, one_format);
    }
    EACH_VALUE (Form, form, forms)
        if (!form->ragged && form->lines[0]->count >= LEAST_ROW_CELLS)
            mask_strip(&(Strip){form, 0, form->lines[0]->count, false}, false);
}

static bool was_seen(const Form *form, guint index, const Token *token, bool by_kind) {
    for (guint run = 0; run < (form->ragged ? 1 : form->runs); run++) {
        const Token *seen = token_in_run(form, run, index);
        if (by_kind ? seen->kind == token->kind : token_equal(seen, token))
            return true;
    }
    return false;
}

static bool is_within(const Token *expected, const Token *token, double band) {
    if (expected->kind != TOKEN_NUMBER || token->kind != TOKEN_NUMBER || band <= 0)
        return false;
    double a = token_value(expected), b = token_value(token);
    return fabs(a - b) <= band * MAX(fabs(a), fabs(b));
}

bool form_token_fits(const Form *form, guint index, const Token *token, const Leeway *leeway) {
    const Token *expected = token_in_run(form, 0, index);
    if (token_equal(expected, token))
        return true;
    switch ((Mask)form->masks[index]) {
    case MASK_NONE:
        return is_within(expected, token, leeway->tolerance);
    case MASK_ROUNDING:
        return is_within(expected, token, MAX(rounding_band, leeway->tolerance));
    case MASK_CHOICE:
        return was_seen(form, index, token, false);
    case MASK_MEASURE:
        if (expected->measure == MEASURE_TIME_UNIT)
            return time_unit_ns(token) > 0;
        break;
    case MASK_NEIGHBOUR:
        if (expected->kind != TOKEN_NUMBER)
            return token->length == expected->length && !token_is_nonfinite(token);
        break;
    case MASK_VALUE:
        break;
    }
    if (token->kind == TOKEN_NUMBER && was_seen(form, index, token, true))
        return true;
    /* A hash is now a word and now, by chance, a number. */
    bool may_be_name = !token_is_nonfinite(token) && form->masks[index] == MASK_VALUE &&
                       (was_seen(form, index, token, true) || expected->kind == TOKEN_WORD);
    return may_be_name || was_seen(form, index, token, false);
}

static bool ragged_fits(const Form *form, const Line *line, const Leeway *leeway) {
    if (line->count < form->head + form->tail)
        return false;
    for (guint i = 0; i < form->head; i++)
        if (!form_token_fits(form, i, &line->tokens[i], leeway))
            return false;
    for (guint i = 1; i <= form->tail; i++)
        if (!form_token_fits(form, form->lines[0]->count - i, &line->tokens[line->count - i],
                             leeway))
            return false;
    bool fits = !line_has_nonfinite(line);
    for (guint run = 0; !fits && run < form->runs; run++)
        fits = line_has_nonfinite(form->lines[run]);
    return fits;
}

bool form_fits(const Form *form, const Line *line, const Leeway *leeway) {
    const Line *expected = form->lines[0];
    if (g_str_equal(expected->text, line->text))
        return true;
    if (leeway->other_card && line_names_card(expected) && line_names_card(line))
        return true;
    if (form->ragged)
        return ragged_fits(form, line, leeway);
    if (line->count != expected->count || (form->exact && leeway->tolerance <= 0))
        return false;
    for (guint i = 0; i < line->count; i++)
        if (!form_token_fits(form, i, &line->tokens[i], leeway))
            return false;
    return true;
}

const char *form_mask_reason(const Form *form, guint index) {
    static const char *const measures[] = {
        [MEASURE_TIME] = "a time",        [MEASURE_TIME_UNIT] = "a time",
        [MEASURE_RATE] = "a rate",        [MEASURE_RATIO] = "derived from times",
        [MEASURE_ADDRESS] = "an address", [MEASURE_FREE_MEMORY] = "free memory"};
    static const char *const masks[] = {[MASK_ROUNDING] =
                                            "its last digits varied between the baseline's runs",
                                        [MASK_VALUE] = "it varied between the baseline's runs",
                                        [MASK_CHOICE] = "it varied between the baseline's runs",
                                        [MASK_NEIGHBOUR] = "it is in a table that varies"};
    return form->masks[index] == MASK_MEASURE ? measures[token_in_run(form, 0, index)->measure]
                                              : masks[form->masks[index]];
}
