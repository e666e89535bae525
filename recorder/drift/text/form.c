#include "drift/text/form.h"

#include "base/each.h"
#include "drift/text/measures.h"

#include <math.h>
#include <string.h>

enum { MOST_CHOICES = 2, MOST_RUNS_COMPARED = 32 };
static const double rounding_spread = 1e-4, rounding_band = 1e-2;

const Token *token_in_run(const Form *form, guint run, guint index) {
    return &form->lines[run]->tokens[index];
}

guint count_distinct(const Form *form, guint index) {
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

Form form_learn(const Line *const *lines, guint runs, bool ragged) {
    const Line *first = lines[0];
    Form form = {.lines = g_memdup2(lines, runs * sizeof *lines),
                 .runs = runs,
                 .masks = g_new0(guint8, first->count + 1),
                 .ragged = ragged,
                 .one_wording = true,
                 .names_card = line_names_card(first),
                 .exact = !ragged && !strpbrk(first->text,
                                              (char[]){OVERWRITTEN_DATE, OVERWRITTEN_IGNORED, 0})};
    guint fewest = first->count;
    for (guint run = 1; run < runs; run++) {
        form.ragged |= lines[run]->count != first->count;
        form.exact &= g_str_equal(lines[run]->text, first->text);
        form.one_wording &= lines[run]->wording == first->wording;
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
    g_clear_pointer(&((Form *)form)->neighbours_words, g_hash_table_unref);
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
            return g_hash_table_contains(form->neighbours_words, token) &&
                   !token_is_nonfinite(token);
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

bool differ_by_rounding(const Token *a, const Token *b) {
    if (!token_has_fraction(a) && !token_has_fraction(b))
        return false;
    return is_within(a, b, rounding_spread) ||
           fabs(token_value(a) - token_value(b)) < 1.5 * MIN(token_step(a), token_step(b));
}

static bool ragged_fits(const Form *form, const Line *line, const Leeway *leeway) {
    if (line->count < form->head + form->tail ||
        (form->one_wording && line->wording != form->lines[0]->wording))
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
    if (form->names_card && line_names_card(line))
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
