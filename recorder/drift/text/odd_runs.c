#include "drift/text/odd_runs.h"

#include "base/each.h"
#include "drift/text/ambient.h"
#include "drift/text/census.h"
#include "drift/text/hash_counts.h"
#include "drift/text/mismatch.h"
#include "drift/values/compare.h"

#include <math.h>
#include <string.h>

enum { LEAST_RUNS = 4, LONGEST_EVIDENCE = 4096 };
enum { NEAR_MISS = 3 }; /* in last digits: the largest of many random numbers is 99, or else 98 */
/* Among random numbers only a gross difference in a large one is beyond chance. */
static const double gross_share = 0.5, gross_magnitude = 100;

/* One run held against a usual one. */
typedef struct {
    const Census *census;
    guint usual, run;
    Tolerance tolerance;
} Contrast;

static void oddity_free(void *data) {
    Oddity *oddity = data;
    g_free(oddity->usual);
    g_free(oddity->odd);
    g_free(oddity->place);
    g_free(oddity->values);
    g_free(oddity);
}

static bool is_disputed(const Contrast *contrast, const ColumnWalk *walk) {
    RunSet dissent = column_dissent(contrast->census, walk);
    return run_set_has(dissent, contrast->run) && !run_set_has(dissent, contrast->usual);
}

/* A hash of the line's agreed columns; 0 where none is disputed. The undisputed ones tell the rows
 * of a table apart, so that a row which takes its neighbour's value is still held against itself.
 */
static guint64 disputed_hash(const Contrast *contrast, Place place) {
    g_autoptr(Line) line = place_line(place);
    guint64 hash = 0;
    bool disputed = false;
    for (ColumnWalk walk = column_walk(line); column_next(&walk);) {
        disputed |= is_disputed(contrast, &walk);
        if (column_is_agreed(contrast->census, &walk))
            hash = walk.token ? token_hash(walk.token, hash + walk.key) : walk.key;
    }
    return disputed ? hash : 0;
}

/* The disputed lines of one output that the other doesn't have as often. */
static LineList *lines_beyond(const Contrast *contrast, Output *output, Output *other) {
    g_autoptr(GHashTable) counts = hashes_new();
    for (guint at = 0; at < other->size; at = output_next(other, at))
        hashes_increase(counts, disputed_hash(contrast, (Place){other, at}), 1);
    LineList *lines = line_list_new(output);
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        guint64 hash = disputed_hash(contrast, (Place){output, at});
        if (hashes_count(counts, hash))
            hashes_increase(counts, hash, hash ? -1 : 0);
        else if (hash)
            line_list_add(lines, at);
    }
    return lines;
}

static bool differ_by_chance(const Contrast *contrast, const Token *usual, const Token *odd) {
    bool noisy = census_is_noisy(contrast->census), random = contrast->census->noise;
    if (usual->kind != TOKEN_NUMBER || odd->kind != TOKEN_NUMBER)
        return (noisy && !token_is_nonfinite(odd)) || (random && usual->kind == TOKEN_MARK);
    double a = token_value(usual), b = token_value(odd), magnitude = fmax(fabs(a), fabs(b));
    return differ_by_rounding(usual, odd) || magnitude <= rounding_limit(TYPE_F32) ||
           (random && magnitude < gross_magnitude &&
            fabs(a - b) <= NEAR_MISS * token_step(usual)) ||
           (noisy && (magnitude < gross_magnitude || fabs(a - b) < gross_share * magnitude));
}

/* An allocation that moves keeps its low byte, and a hash seldom does. */
static bool differ_as_hashes(const Token *usual, const Token *odd) {
    return (guint8)g_ascii_strtoull(usual->text, NULL, 16) !=
           (guint8)g_ascii_strtoull(odd->text, NULL, 16);
}

static Place the_place(const Variants *variants, G_GNUC_UNUSED guint number) {
    return *(const Place *)variants->source;
}

/* A program that times its variants has another winner now and then. */
static bool names_winner(const Contrast *contrast, const Line *line) {
    return contrast->census->has_times &&
           line_has_word(line, 0, line->count,
                         " best winner won wins optimal faster slower fastest slowest ");
}

static void append_token(GString *evidence, const Token *token) {
    if (evidence->len < LONGEST_EVIDENCE)
        g_string_append_printf(evidence, "%.*s ", (int)token->length, token->text);
}

static void append_words(GString *evidence, Line *line) {
    for (guint i = 0; i < line->count; i++) {
        const Token *token = line_token(line, i);
        if (token_is_prose(token) && !ambient_at(line, token->start))
            append_token(evidence, token);
    }
    g_string_append_c(evidence, '\n');
}

/* Whether they differ in more than times, rounding and what varies in all runs. Where they do, the
 * usual values are added to `place` and the odd ones to `values`. */
static bool lines_differ(const Contrast *contrast, Place usual, Line *odd, GString *place,
                         GString *values) {
    g_auto(LineTemplate) line = line_template_open((Variants){1, the_place, &usual, 0});
    g_autofree Field *fields = line.fields = g_new(Field, line.first->count + 1);
    LineTraits traits;
    line.traits = &traits;
    line_template_learn(&line, false);
    traits.exact = false;
    bool even = odd->count == line.first->count;
    ColumnWalk walk = column_walk(line.first);
    if (census_is_noisy(contrast->census) && (!even || line_prose(line.first) != line_prose(odd)))
        return false;
    while (column_next(&walk)) {
        if (walk.token &&
            (!column_is_agreed(contrast->census, &walk) ||
             (even && differ_by_chance(contrast, walk.token, line_token(odd, walk.index))))) {
            fields[walk.index].mask = MASK_VALUE;
            fields[walk.index].kinds_seen = 0xf;
        } else if (walk.token && even && fields[walk.index].measure == MEASURE_ADDRESS &&
                   differ_as_hashes(walk.token, line_token(odd, walk.index))) {
            fields[walk.index].mask = MASK_NONE;
            fields[walk.index].measure = MEASURE_NONE;
        }
    }
    Allowance allowance = {
        .tolerance = contrast->tolerance, .made_up_times = true, .ambient = true};
    if (line_fits(&line, odd, &allowance) || names_winner(contrast, odd))
        return false;
    for (guint i = 0; even && i < odd->count; i++) {
        const Token *token = line_token(odd, i);
        if (!token_fits(&line, i, token, &allowance) && !ambient_at(odd, token->start)) {
            append_token(values, token);
            append_token(place, line_token(line.first, i));
        }
    }
    return true;
}

/* Either place may be no line. NULL where nothing is odd about them. */
static Oddity *oddity_of(const Contrast *contrast, Place usual_place, Place odd_place) {
    g_autoptr(Line) usual = place_line(usual_place), odd = place_line(odd_place);
    if (!usual && !odd)
        return NULL;
    bool is_picture = !(usual && line_prose(usual)) && !(odd && line_prose(odd));
    if (contrast->census->noise && is_picture && !(usual && odd && usual->count == odd->count))
        return NULL;
    g_autoptr(GString) place = g_string_new(NULL), values = g_string_new(NULL);
    if (usual && odd
            ? !lines_differ(contrast, usual_place, odd, place, values)
            : census_is_noisy(contrast->census) || names_winner(contrast, usual ? usual : odd))
        return NULL;
    if (usual)
        append_words(place, usual);
    g_string_append_c(place, '>');
    if (odd)
        append_words(place, odd);
    Oddity oddity = {usual ? line_quote(usual) : NULL, odd ? line_quote(odd) : NULL,
                     g_strdup(place->str), g_strdup(values->str), 1};
    return g_memdup2(&oddity, sizeof oddity);
}

/* As when threads break into each other's lines. */
static bool have_same_characters(const Output *a, const Output *b) {
    gint64 balance[256] = {0};
    for (guint at = 0; at < a->size && a->size == b->size; at++) {
        balance[(guchar)a->data[at]]++;
        balance[(guchar)b->data[at]]--;
    }
    return a->size == b->size && !memcmp(balance, (gint64[256]){0}, sizeof balance);
}

static Place place_or_none(const LineList *lines, guint index) {
    return index < lines->count ? line_list_place(lines, index) : (Place){0};
}

static Oddity *find_oddity(const Contrast *contrast) {
    Output *usual = contrast->census->outputs[contrast->usual];
    Output *output = contrast->census->outputs[contrast->run];
    if (have_same_characters(usual, output))
        return NULL;
    g_autoptr(LineList) gone = lines_beyond(contrast, usual, output);
    g_autoptr(LineList) come = lines_beyond(contrast, output, usual);
    Oddity *oddity = NULL;
    for (guint i = 0; !oddity && i < MAX(gone->count, come->count); i++)
        oddity = oddity_of(contrast, place_or_none(gone, i), place_or_none(come, i));
    return oddity;
}

/* Takes `oddity`. */
static void add_oddity(OddRuns *odd, Oddity *oddity) {
    EACH (Oddity, known, odd->oddities) {
        if (g_str_equal(known->place, oddity->place)) {
            known->runs++;
            if (g_strcmp0(known->values, oddity->values))
                g_clear_pointer(&known->values, g_free);
            oddity_free(oddity);
            return;
        }
    }
    g_ptr_array_add(odd->oddities, oddity);
}

static void contrast_runs(const Census *census, const Rules *rules, OddRuns *odd) {
    Contrast contrast = {.census = census,
                         .usual = (guint)__builtin_ctz(census->voters),
                         .tolerance = {rules->tolerance, rules->absolute_tolerance}};
    guint dissent[MOST_CENSUS_RUNS] = {0};
    for (guint run = 0; run < census->runs; run++) {
        dissent[run] = census_count_dissent(census, run);
        if (run_set_has(census->voters, run) && dissent[run] < dissent[contrast.usual])
            contrast.usual = run;
    }
    RunSet found = 0, plain = census->voters & ~census->traced;
    for (; contrast.run < census->runs; contrast.run++) {
        Oddity *oddity = dissent[contrast.run] ? find_oddity(&contrast) : NULL;
        if (!oddity)
            continue;
        found |= 1 << contrast.run;
        add_oddity(odd, oddity);
        g_ptr_array_add(odd->outputs, census->outputs[contrast.run]->bytes);
    }
    odd->repeats = run_set_size(census->voters);
    odd->odd_repeats = run_set_size(found);
    /* With no usual run left to learn from, all of it just varies. */
    if (odd->odd_repeats * 2 >= odd->repeats || (plain && !(plain & ~found))) {
        g_ptr_array_set_size(odd->outputs, 0);
        g_ptr_array_set_size(odd->oddities, 0);
        odd->odd_repeats = 0;
    }
}

OddRuns *odd_runs_find(const Result *result, const Rules *rules) {
    OddRuns *odd = g_new(OddRuns, 1);
    *odd = (OddRuns){.outputs = g_ptr_array_new(),
                     .oddities = g_ptr_array_new_with_free_func(oddity_free)};
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    bool differ = false;
    EACH (Sample, sample, result->samples) {
        if (samples->len == MOST_CENSUS_RUNS || !sample_is_typical(result, sample))
            continue;
        g_ptr_array_add(samples, sample);
        differ |=
            !g_bytes_equal(sample->outcome.output, ((Sample *)samples->pdata[0])->outcome.output);
    }
    if (!differ || samples->len < LEAST_RUNS)
        return odd;
    g_autoptr(LineCache) cache = line_cache_new(rules->ignore);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)output_free);
    g_auto(Census) census = {0};
    EACH (const Sample, sample, samples) {
        census.traced |= (sample->trace != NULL) << census.runs;
        census.pinned |= sample->pinned << census.runs;
        census.outputs[census.runs] = output_new(sample->outcome.output, cache);
        g_ptr_array_add(outputs, census.outputs[census.runs++]);
    }
    census_take(&census);
    contrast_runs(&census, rules, odd);
    return odd;
}

void odd_runs_free(OddRuns *odd) {
    g_ptr_array_unref(odd->outputs);
    g_ptr_array_unref(odd->oddities);
    g_free(odd);
}
