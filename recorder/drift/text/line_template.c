#include "drift/text/line_template.h"

#include "drift/text/ambient.h"
#include "drift/text/hash_counts.h"
#include "drift/text/timelike.h"

#include <math.h>

enum { MOST_CHOICES = 2, MOST_VARIANTS_COMPARED = 32 };
static const Tolerance rounding_band = {.relative = 1e-2};

static Place place_of(const LineTemplate *template, guint number) {
    return template->variants.place(&template->variants, number);
}

LineTemplate line_template_open(Variants variants) {
    return (LineTemplate){.variants = variants, .first = place_line(variants.place(&variants, 0))};
}

void line_template_clear(LineTemplate *template) {
    g_clear_pointer(&template->first, line_unref);
    g_clear_pointer(&template->held, g_ptr_array_unref);
}

/* Borrowed. Those that are compared with each other are held; later ones take turns in one slot. */
static Line *variant(LineTemplate *template, guint number) {
    if (!number)
        return template->first;
    if (!template->held)
        template->held = g_ptr_array_new_full(8, (GDestroyNotify)line_unref);
    GPtrArray *held = template->held;
    guint slot = MIN(number, MOST_VARIANTS_COMPARED) - 1;
    while (held->len <= slot) {
        template->last_taken = held->len + 1;
        g_ptr_array_add(held, place_line(place_of(template, template->last_taken)));
    }
    if (number >= MOST_VARIANTS_COMPARED && number != template->last_taken) {
        line_unref(held->pdata[slot]);
        held->pdata[slot] = place_line(place_of(template, template->last_taken = number));
    }
    return held->pdata[slot];
}

const Token *variant_token(LineTemplate *template, guint number, guint index) {
    return line_token(variant(template, number), index);
}

guint count_distinct(LineTemplate *template, guint index) {
    guint distinct = 0;
    for (guint number = 0; number < MIN(template->variants.count, MOST_VARIANTS_COMPARED);
         number++) {
        const Token *token = variant_token(template, number, index);
        guint twin = 0;
        while (!token_equal(variant_token(template, twin, index), token))
            twin++;
        distinct += twin == number;
    }
    return distinct;
}

static char *shown_token(const Line *line, guint index) {
    const Token *token = line_token(line, index);
    return line_text_shown(&line->text, token->start, token_end(token));
}

bool token_is_steady(LineTemplate *template, guint index) {
    bool is_date = template->fields[index].kind == TOKEN_DATE;
    g_autofree char *date = is_date ? shown_token(template->first, index) : NULL;
    for (guint number = 1; number < template->variants.count; number++) {
        const Line *other = variant(template, number);
        g_autofree char *other_date = is_date ? shown_token(other, index) : NULL;
        if (!token_equal(line_token(template->first, index), line_token(other, index)) ||
            g_strcmp0(date, other_date))
            return false;
    }
    return true;
}

/* Borrowed; NULL where it has the bytes of the first, and so teaches nothing. */
static Line *other_variant(LineTemplate *template, guint number) {
    return places_have_same_bytes(place_of(template, 0), place_of(template, number))
               ? NULL
               : variant(template, number);
}

static bool is_plain_word(const Token *token) {
    for (guint i = 0; i < token->length; i++)
        if (!g_ascii_isalpha(token->text[i]))
            return false;
    return true;
}

static Mask mask_of_difference(const Token *first, const Token *other) {
    if (is_plain_word(first) && is_plain_word(other))
        return MASK_CHOICE;
    if (!token_has_fraction(first) || other->kind != TOKEN_NUMBER)
        return MASK_VALUE;
    double value = token_value(first);
    bool is_clock = fabs(value) >= 1e9;
    return !is_clock && fabs(token_value(other) - value) <= REORDERED_SUM_SPREAD * fabs(value)
               ? MASK_ROUNDING
               : MASK_VALUE;
}

static void mask_differences(LineTemplate *template, const Line *other) {
    for (guint i = 0; i < other->count; i++) {
        Field *field = &template->fields[i];
        const Token *first = line_token(template->first, i), *token = line_token(other, i);
        field->kinds_seen |= 1 << token->kind;
        if (field->mask == MASK_MEASURE || field->mask == MASK_VALUE || token_equal(first, token))
            continue;
        Mask mask = mask_of_difference(first, token);
        field->mask = !field->mask || field->mask == mask ? mask : MASK_VALUE;
    }
}

static void reset_fields(LineTemplate *template) {
    Place place = place_of(template, 0);
    g_autofree Reading *readings =
        measures_read(template->first, output_table_header(place.output, place.at));
    for (guint i = 0; i < template->first->count; i++) {
        TokenKind kind = line_token(template->first, i)->kind;
        template->fields[i] = (Field){.mask = readings[i].measure ? MASK_MEASURE : MASK_NONE,
                                      .measure = readings[i].measure,
                                      .kind = kind,
                                      .kinds_seen = 1 << kind};
    }
}

/* Returns false where the variants turn out to be ragged. */
static bool learn_even(LineTemplate *template) {
    const Line *first = template->first;
    bool exact = !first->text.has_dates && !first->text.has_ignored;
    reset_fields(template);
    for (guint number = 1; number < template->variants.count; number++) {
        const Line *other = other_variant(template, number);
        if (!other)
            continue;
        if (other->count != first->count)
            return false;
        exact = exact && line_text_equal(&first->text, &other->text);
        mask_differences(template, other);
    }
    for (guint i = 0; i < first->count; i++) {
        Field *field = &template->fields[i];
        if (field->mask == MASK_CHOICE && count_distinct(template, i) > MOST_CHOICES)
            field->mask = MASK_VALUE;
        exact &= !field->mask;
    }
    *template->traits = (LineTraits){.exact = exact};
    return true;
}

static guint from_end(const Line *line, guint distance, RaggedPart end) {
    return end == PART_TAIL ? line->count - 1 - distance : distance;
}

/* How far from one end, up to `most` tokens, `other` differs in numbers only. Those are masked. */
static guint mask_shared_numbers(LineTemplate *template, const Line *other, guint most,
                                 RaggedPart end) {
    for (guint distance = 0; distance < most; distance++) {
        guint index = from_end(template->first, distance, end);
        const Token *first = line_token(template->first, index);
        const Token *token = line_token(other, from_end(other, distance, end));
        if (token_equal(first, token))
            continue;
        if (first->kind != TOKEN_NUMBER || token->kind != TOKEN_NUMBER)
            return distance;
        if (!template->fields[index].mask)
            template->fields[index].mask = MASK_VALUE;
    }
    return most;
}

/* Marks the tokens that all variants share at one end, and returns their count. Numbers and marks
 * next to the ragged part may be shared by chance, so it stops at a word. */
static guint learn_shared_end(LineTemplate *template, guint most, RaggedPart end) {
    const Line *first = template->first;
    guint reach = most, shared = 0;
    for (guint number = 1; number < template->variants.count && reach; number++) {
        const Line *other = other_variant(template, number);
        reach = other ? mask_shared_numbers(template, other, reach, end) : reach;
    }
    /* Past the place where a later variant parts, earlier ones may have masked too much. */
    for (guint i = reach + 1; end == PART_HEAD && i < most; i++)
        if (template->fields[i].mask == MASK_VALUE)
            template->fields[i].mask = MASK_NONE;
    for (guint distance = 0; distance < reach; distance++) {
        const Token *token = line_token(first, from_end(first, distance, end));
        if (token->kind == TOKEN_WORD && token->length > 1)
            shared = distance + 1;
    }
    for (guint distance = 0; distance < shared; distance++)
        template->fields[from_end(first, distance, end)].part = end;
    return shared;
}

static void learn_ragged(LineTemplate *template) {
    const Line *first = template->first;
    LineTraits traits = {
        .ragged = true, .one_wording = true, .has_nonfinite = line_has_nonfinite(first)};
    guint fewest = first->count;
    for (guint number = 1; number < template->variants.count; number++) {
        const Line *other = other_variant(template, number);
        if (!other)
            continue;
        traits.one_wording &= other->wording == first->wording;
        traits.has_nonfinite = traits.has_nonfinite || line_has_nonfinite(other);
        fewest = MIN(fewest, other->count);
    }
    *template->traits = traits;
    reset_fields(template);
    guint head = learn_shared_end(template, fewest, PART_HEAD);
    learn_shared_end(template, fewest - head, PART_TAIL);
    for (guint i = 0; i < first->count; i++)
        if (template->fields[i].part == PART_MIDDLE && !template->fields[i].mask)
            template->fields[i].mask = MASK_VALUE;
}

void line_template_learn(LineTemplate *template, bool ragged) {
    if (ragged || !learn_even(template))
        learn_ragged(template);
    template->traits->names_card = line_names_card(template->first);
}

static bool kind_was_seen(Field field, const Token *token) {
    return field.kinds_seen >> token->kind & 1;
}

static bool other_variant_has(LineTemplate *template, guint index, const Token *token) {
    if (template->traits->ragged || !kind_was_seen(template->fields[index], token))
        return false;
    for (guint number = 1; number < template->variants.count; number++)
        if (token_equal(variant_token(template, number, index), token))
            return true;
    return false;
}

static bool differ_in_sign_of_zero(const Token *a, const Token *b) {
    return token_has_fraction(a) && token_has_fraction(b) && token_value(a) == 0 &&
           token_value(b) == 0 && token_step(a) == token_step(b);
}

static bool mask_allows(LineTemplate *template, guint index, const Token *token,
                        const Allowance *allowance) {
    const Token *expected = line_token(template->first, index);
    Field field = template->fields[index];
    switch ((Mask)field.mask) {
    case MASK_NONE:
        /* Where a line varies, a tiny value that is printed as zero has its sign by chance. */
        return numbers_within(expected, token, allowance->tolerance) ||
               (!template->traits->exact && differ_in_sign_of_zero(expected, token));
    case MASK_ROUNDING:
        return numbers_within(expected, token, rounding_band) ||
               numbers_within(expected, token, allowance->tolerance);
    case MASK_CHOICE:
        return other_variant_has(template, index, token);
    case MASK_MEASURE:
        if (field.measure == MEASURE_TIME_UNIT)
            return time_unit_ns(token) > 0;
        break;
    case MASK_NEIGHBOUR:
        if (field.kind != TOKEN_NUMBER)
            return hashes_have(allowance->table_words, token_hash(token, 0)) &&
                   !token_is_nonfinite(token);
        break;
    case MASK_VALUE:
        /* In a picture, as in "< ^ v", a letter is one more mark. */
        if (field.kind == TOKEN_MARK && token->kind == TOKEN_WORD && token->length == 1)
            return true;
        break;
    }
    if (token->kind == TOKEN_NUMBER && kind_was_seen(field, token))
        return true;
    /* A hash is now a word and now, by chance, a number. */
    bool may_be_name = field.mask == MASK_VALUE && !token_is_nonfinite(token) &&
                       (kind_was_seen(field, token) || field.kind == TOKEN_WORD);
    return may_be_name || other_variant_has(template, index, token);
}

bool token_fits(LineTemplate *template, guint index, const Token *token,
                const Allowance *allowance) {
    if (token_equal(line_token(template->first, index), token))
        return true;
    /* A made-up time can be zero, and a rate then inf. */
    bool may_be_time = allowance->made_up_times && token_is_numeric(token);
    return mask_allows(template, index, token, allowance) ||
           (may_be_time &&
            (template->fields[index].measure || is_timelike(template->first, index)));
}

/* Whether one end of the line fits. `*taken` counts the line's tokens that both ends use. */
static bool end_fits(LineTemplate *template, const Line *line, RaggedPart end, guint *taken,
                     const Allowance *allowance) {
    for (guint distance = 0; distance < template->first->count; distance++) {
        guint index = from_end(template->first, distance, end);
        if (template->fields[index].part != end)
            break;
        if (++*taken > line->count ||
            !token_fits(template, index, line_token(line, from_end(line, distance, end)),
                        allowance))
            return false;
    }
    return true;
}

static bool ragged_fits(LineTemplate *template, const Line *line, const Allowance *allowance) {
    guint taken = 0;
    return (!template->traits->one_wording || line->wording == template->first->wording) &&
           end_fits(template, line, PART_HEAD, &taken, allowance) &&
           end_fits(template, line, PART_TAIL, &taken, allowance) &&
           (template->traits->has_nonfinite || !line_has_nonfinite(line));
}

bool tokens_fit(LineTemplate *template, const Line *line, const Allowance *allowance) {
    if (line->count != template->first->count)
        return false;
    for (guint i = 0; i < line->count; i++)
        if (!token_fits(template, i, line_token(line, i), allowance))
            return false;
    return true;
}

static bool differs_in_spacing_only(const Line *a, const Line *b) {
    for (guint i = 0; i < a->count; i++)
        if (!token_equal(line_token(a, i), line_token(b, i)))
            return false;
    return true;
}

static bool fits_but_for_ambient(LineTemplate *template, Line *line, const Allowance *allowance) {
    Line *first = template->first;
    if (!allowance->ambient || !line_has_ambient(first) || !line_has_ambient(line))
        return false;
    AmbientWalk walk = ambient_walk(first, line);
    for (Piece piece; ambient_next_piece(&walk, &piece);) {
        guint index = line_token_at(first, piece.before.start);
        if (!piece.kind && !(token_equal(line_token(first, index), &piece.before) &&
                             token_fits(template, index, &piece.after, allowance)))
            return false;
    }
    return !walk.uneven;
}

bool line_fits(LineTemplate *template, Line *line, const Allowance *allowance) {
    const LineTraits *traits = template->traits;
    if (traits->literal)
        return false;
    if (line_text_equal(&template->first->text, &line->text) ||
        (traits->names_card && line_names_card(line)) ||
        (allowance->made_up_times && line_ranks_times(template->first) && line_ranks_times(line)))
        return true;
    if (traits->ragged)
        return ragged_fits(template, line, allowance);
    if (!tokens_fit(template, line, allowance))
        return fits_but_for_ambient(template, line, allowance);
    bool spacing_counts = traits->exact && !tolerance_is_set(allowance->tolerance);
    return !spacing_counts || !differs_in_spacing_only(template->first, line);
}

const char *field_mask_reason(Field field) {
    static const char *const measures[] = {
        [MEASURE_TIME] = "a time",        [MEASURE_TIME_UNIT] = "a time",
        [MEASURE_RATE] = "a rate",        [MEASURE_RATIO] = "derived from times",
        [MEASURE_ADDRESS] = "an address", [MEASURE_MACHINE] = "a reading of the machine"};
    static const char *const masks[] = {[MASK_ROUNDING] =
                                            "its last digits varied between the baseline's runs",
                                        [MASK_VALUE] = "it varied between the baseline's runs",
                                        [MASK_CHOICE] = "it varied between the baseline's runs",
                                        [MASK_NEIGHBOUR] = "it is in a table that varies"};
    return field.mask == MASK_MEASURE ? measures[field.measure] : masks[field.mask];
}
