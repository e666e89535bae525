#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"
#include "drift/rules.h"
#include "drift/values/slots.h"

enum { QUOTE_WIDTH = 80 };

/* How one sample's output departs from the template. */
typedef struct {
    Page *page;
    GArray *pairings;
    GHashTable *numbers; /* the baseline's Tokens that have another value here */
    guint rows;          /* that differ */
    bool reworded;       /* more than numbers differ */
    bool substantial;    /* more than the last digits of fractions differ */
    bool nonfinite;      /* a new nan or inf */
    bool reordered;      /* the same lines, of formats that repeat, in another order */
} Departure;

static void departure_free(void *data) {
    Departure *departure = data;
    g_hash_table_unref(departure->numbers);
    g_array_unref(departure->pairings);
    page_free(departure->page);
    g_free(departure);
}

static void tally(GHashTable *counts, const void *key, int step) {
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + step;
    if (count)
        g_hash_table_insert(counts, (void *)key, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(counts, key);
}

/* What threads print with device printf comes in the order in which their blocks happen to run. */
static bool is_reordering(const Departure *departure) {
    g_autoptr(GHashTable) balance = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) formats = g_hash_table_new(g_int64_hash, g_int64_equal);
    EACH_VALUE (Line, line, departure->page->lines)
        tally(formats, &line->skeleton, 1);
    EACH_VALUE (Pairing, pairing, departure->pairings) {
        if (pairing->kind == ROW_SAME)
            continue;
        const Line *after = pairing->after;
        if (after && GPOINTER_TO_INT(g_hash_table_lookup(formats, &after->skeleton)) < 2)
            return false;
        if (after)
            tally(balance, after->text, 1);
        if (pairing->before)
            tally(balance, pairing->before->text, -1);
    }
    return g_hash_table_size(balance) == 0;
}

static void note_changed_numbers(Departure *departure, const Pairing *pairing,
                                 const Leeway *leeway) {
    const Line *before = pairing->before, *after = pairing->after;
    bool only_numbers = before && after && !pairing->form->ragged && before->count == after->count;
    guint changed = 0;
    for (guint i = 0; only_numbers && i < before->count; i++) {
        if (form_token_fits(pairing->form, i, &after->tokens[i], leeway))
            continue;
        only_numbers =
            before->tokens[i].kind == TOKEN_NUMBER && after->tokens[i].kind == TOKEN_NUMBER;
        g_hash_table_add(departure->numbers, &before->tokens[i]);
        departure->substantial |= !differ_by_rounding(&before->tokens[i], &after->tokens[i]);
        changed++;
    }
    departure->reworded |= !only_numbers || !changed;
    departure->substantial |= departure->reworded;
}

/* NULL where the output fits. */
static Departure *find_departure(const Template *template, const Sample *sample) {
    Departure *departure = g_new0(Departure, 1);
    departure->page = template_read(template, sample->outcome.output);
    departure->pairings = template_compare(template, departure->page);
    departure->numbers = g_hash_table_new(NULL, NULL);
    EACH_VALUE (Pairing, pairing, departure->pairings) {
        if (pairing->kind == ROW_SAME)
            continue;
        departure->rows++;
        departure->nonfinite |= pairing->after && line_has_nonfinite(pairing->after) &&
                                !(pairing->before && line_has_nonfinite(pairing->before));
        note_changed_numbers(departure, pairing, template_leeway(template));
    }
    if (!departure->rows) {
        departure_free(departure);
        return NULL;
    }
    departure->reordered = is_reordering(departure);
    return departure;
}

/* Whether every repeat departs in the same place, which chance doesn't bring about. */
static bool depart_alike(const GPtrArray *departures) {
    bool reworded = true;
    EACH (const Departure, departure, departures)
        reworded &= departure->reworded;
    GHashTableIter each;
    g_hash_table_iter_init(&each, ((Departure *)departures->pdata[0])->numbers);
    for (void *token; !reworded && g_hash_table_iter_next(&each, &token, NULL);) {
        bool everywhere = true;
        EACH (const Departure, departure, departures)
            everywhere &= departure->reworded || g_hash_table_contains(departure->numbers, token);
        if (everywhere)
            return true;
    }
    return reworded;
}

static char *quote(const Line *line, const Token *first, const Token *last) {
    g_autofree char *text = g_strndup(line->shown + (first->text - line->text),
                                      (gsize)(last->text + last->length - first->text));
    return text_excerpt(text, QUOTE_WIDTH);
}

/* "unwritten 208 -> 0": the first changed stretch, with the word that leads up to it. */
static char *describe_change(const Pairing *pairing, const Leeway *leeway) {
    const Line *before = pairing->before, *after = pairing->after;
    g_autofree int *partners = pair_tokens(pairing, leeway);
    guint first = 0;
    while (first < before->count && partners[first] >= 0)
        first++;
    if (before->count != after->count || first == before->count) {
        g_autofree char *from = text_excerpt(before->shown, QUOTE_WIDTH);
        g_autofree char *to = text_excerpt(after->shown, QUOTE_WIDTH);
        return g_strdup_printf("\"%s\" -> \"%s\"%s", from, to,
                               g_str_equal(from, to) ? " (in its spacing, or further on)" : "");
    }
    guint last = first, lead = first;
    while (last + 1 < before->count && partners[last + 1] < 0)
        last++;
    while (lead > 0 && first - lead < 4 && before->tokens[--lead].kind != TOKEN_WORD) {
    }
    g_autofree char *from = quote(before, &before->tokens[lead], &before->tokens[last]);
    g_autofree char *to = quote(after, &after->tokens[first], &after->tokens[last]);
    return g_strdup_printf("%s -> %s", from, to);
}

static void report(const ResultPair *pair, const Template *template, const Departure *departure,
                   Level level, const char *suffix) {
    if (departure->reordered) {
        findings_add(pair->findings, KIND_OUTPUT, level, "%u lines came in another order%s",
                     departure->rows, suffix);
        return;
    }
    guint told = 0;
    EACH_VALUE (Pairing, pairing, departure->pairings) {
        if (pairing->kind == ROW_SAME || told++ >= MOST_FINDINGS_OF_A_KIND)
            continue;
        const Line *line = pairing->after ? pairing->after : pairing->before;
        bool changed = pairing->after && pairing->kind == ROW_CHANGED;
        g_autofree char *text = changed ? describe_change(pairing, template_leeway(template))
                                        : text_excerpt(line->shown, QUOTE_WIDTH);
        findings_add(pair->findings, KIND_OUTPUT, level, "line %u%s: %s%s", line->number,
                     changed          ? ""
                     : pairing->after ? " is new"
                                      : " is gone",
                     *text ? text : "(empty)", suffix);
    }
    if (told > MOST_FINDINGS_OF_A_KIND)
        findings_add(pair->findings, KIND_OUTPUT, level, "and %u more line%s",
                     told - MOST_FINDINGS_OF_A_KIND, text_plural(told - MOST_FINDINGS_OF_A_KIND));
}

static bool was_printed(const Result *baseline, const Sample *sample) {
    EACH (const Sample, known, baseline->samples)
        if (!known->trace && g_bytes_equal(known->outcome.output, sample->outcome.output))
            return true;
    return false;
}

static bool old_build_departs(const ResultPair *pair, const Template *template) {
    if (!pair->duel)
        return false;
    EACH (const Sample, sample, pair->duel->duel_old) {
        Departure *departure = find_departure(template, sample);
        if (departure) {
            departure_free(departure);
            return true;
        }
    }
    return false;
}

static int gravity(const Departure *departure) {
    return departure->nonfinite   ? 4
           : departure->reordered ? 0
                                  : 1 + departure->substantial + departure->reworded;
}

/* Whether chance explains a departure: the order of a sum, or data that is known to vary. */
static bool is_natural(const Departure *departure, const Result *baseline) {
    return !departure->substantial || (!departure->reworded && results_vary(baseline));
}

void judge_output(const ResultPair *pair) {
    g_autoptr(Template) template = NULL;
    g_autoptr(GPtrArray) departures = g_ptr_array_new_with_free_func(departure_free);
    guint repeats = 0;
    EACH (const Sample, sample, pair->tonight->samples) {
        if (sample->trace || !sample_is_typical(pair->tonight, sample))
            continue;
        repeats++;
        if (was_printed(pair->baseline, sample))
            continue;
        if (!template)
            template = template_learn(pair->baseline, pair->tonight);
        Departure *departure = find_departure(template, sample);
        if (departure)
            g_ptr_array_add(departures, departure);
    }
    if (!departures->len)
        return;

    const Departure *shown = departures->pdata[0];
    EACH (const Departure, departure, departures)
        if (gravity(departure) > gravity(shown))
            shown = departure;
    bool always = departures->len == repeats;
    bool confirmed = always && depart_alike(departures);
    const Trace *trace = result_trace(pair->baseline);
    Level level = LEVEL_DRIFT;
    if (shown->reordered && !pair->rebuilt)
        level = always && !(trace && trace->kernels->len) ? LEVEL_UNSURE : LEVEL_NOTE;
    else if (!confirmed && !pair->rebuilt && is_natural(shown, pair->baseline))
        level = LEVEL_NOTE;
    else if (!shown->nonfinite && !confirmed)
        level = level_of_wavering(pair, old_build_departs(pair, template));
    g_autofree char *suffix =
        always ? g_strdup("") : g_strdup_printf(" (in %u of %u runs)", departures->len, repeats);
    report(pair, template, shown, level, suffix);
}

void note_nonfinite(Result *result) {
    const Sample *sample = result_shown_sample(result);
    if (!sample || result->status != STATUS_PASSED)
        return;
    g_autoptr(GPtrArray) ignore = patterns_new(result->rules->ignore);
    g_autoptr(Page) page = page_new(sample->outcome.output, ignore);
    EACH_VALUE (Line, line, page->lines) {
        if (!line_has_nonfinite(line))
            continue;
        g_autofree char *text = text_excerpt(line->shown, QUOTE_WIDTH);
        findings_add(result->findings, KIND_OUTPUT, LEVEL_NOTE,
                     "line %u holds nan or inf, which later nights will take as right: %s",
                     line->number, text);
        return;
    }
}
