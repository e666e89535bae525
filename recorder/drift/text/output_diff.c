#include "drift/text/output_diff.h"

#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/align.h"

static void side_clear(DiffSide *side) {
    g_free(side->text);
    g_array_unref(side->spans);
}

static void row_free(void *data) {
    DiffRow *row = data;
    side_clear(&row->before);
    side_clear(&row->after);
    g_free(row);
}

static void add_span(DiffSide *side, const Line *line, const Token *token, const char *mask) {
    guint start = (guint)(token->text - line->text);
    Span span = {start, start + token->length, mask};
    if (token->kind != TOKEN_DATE)
        g_array_append_val(side->spans, span);
}

static DiffSide side_of(const Line *line) {
    DiffSide side = {.spans = g_array_new(FALSE, FALSE, sizeof(Span))};
    if (!line)
        return side;
    side.number = line->number;
    side.text = g_strdup(line->shown);
    for (guint start = 0, end; line->text[start]; start = end) {
        for (end = start; line->text[end] == line->text[start];)
            end++;
        Span span = {start, end,
                     line->text[start] == OVERWRITTEN_DATE ? "a date or the scratch folder"
                                                           : "ignored by lesson.json"};
        if (line->text[start] == OVERWRITTEN_DATE || line->text[start] == OVERWRITTEN_IGNORED)
            g_array_append_val(side.spans, span);
    }
    return side;
}

typedef struct {
    const Pairing *pairing;
    const Leeway *leeway;
} TokenFit;

static bool token_fits_at(guint before, guint after, const void *context) {
    const TokenFit *fit = context;
    return form_token_fits(fit->pairing->form, before, &fit->pairing->after->tokens[after],
                           fit->leeway);
}

int *pair_tokens(const Pairing *pairing, const Leeway *leeway) {
    TokenFit fit = {pairing, leeway};
    guint count = pairing->before->count;
    if (count != pairing->after->count)
        return align(count, pairing->after->count, token_fits_at, &fit);
    int *partners = g_new(int, count + 1);
    for (guint i = 0; i < count; i++)
        partners[i] = token_fits_at(i, i, &fit) ? (int)i : -1;
    return partners;
}

static void mark_tokens(DiffRow *row, const Pairing *pairing, const Leeway *leeway) {
    const Line *before = pairing->before, *after = pairing->after;
    /* A line may fit as a whole though its tokens don't pair up. */
    const char *unpaired = pairing->kind != ROW_SAME ? NULL
                           : pairing->form->ragged   ? "it varied between the baseline's runs"
                                                     : "it names the card";
    g_autofree int *partners = pair_tokens(pairing, leeway);
    guint next = 0;
    for (guint i = 0; i < before->count; i++) {
        if (partners[i] < 0) {
            add_span(&row->before, before, &before->tokens[i], unpaired);
            continue;
        }
        for (; next < (guint)partners[i]; next++)
            add_span(&row->after, after, &after->tokens[next], unpaired);
        const char *mask = form_mask_reason(pairing->form, i);
        if (!mask && !token_equal(&before->tokens[i], &after->tokens[next]))
            mask = "within the tolerance";
        if (mask && before->tokens[i].measure != MEASURE_TIME_UNIT) {
            add_span(&row->before, before, &before->tokens[i], mask);
            add_span(&row->after, after, &after->tokens[next], mask);
        }
        next++;
    }
    for (; next < after->count; next++)
        add_span(&row->after, after, &after->tokens[next], unpaired);
}

static void mark_loose(DiffSide *side, const Line *line) {
    if (!line || line->ignored || !*line->shown)
        return;
    Span span = {0, (guint)strlen(line->shown), "such lines came and went in the baseline's runs"};
    g_array_set_size(side->spans, 0);
    g_array_append_val(side->spans, span);
}

static int compare_spans(const void *a, const void *b) {
    return (int)((const Span *)a)->start - (int)((const Span *)b)->start;
}

static GPtrArray *rows_of(const Template *template, GBytes *output, bool *changed) {
    g_autoptr(Page) page = template_read(template, output);
    g_autoptr(GArray) pairings = template_compare(template, page);
    GPtrArray *rows = g_ptr_array_new_with_free_func(row_free);
    EACH_VALUE (Pairing, pairing, pairings) {
        DiffRow *row = g_new(DiffRow, 1);
        *row = (DiffRow){pairing->kind, side_of(pairing->before), side_of(pairing->after)};
        if (pairing->before && pairing->after) {
            mark_tokens(row, pairing, template_leeway(template));
        } else if (pairing->kind == ROW_SAME) {
            mark_loose(&row->before, pairing->before);
            mark_loose(&row->after, pairing->after);
        }
        g_array_sort(row->before.spans, compare_spans);
        g_array_sort(row->after.spans, compare_spans);
        g_ptr_array_add(rows, row);
        *changed |= pairing->kind != ROW_SAME;
    }
    return rows;
}

GPtrArray *output_diff(const Result *before, const Result *after) {
    g_autoptr(Template) template = template_learn(before, after);
    g_autoptr(GPtrArray) first = NULL;
    bool changed = false;
    /* Where only one of the repeats differs, that is the one to show. */
    EACH (const Sample, sample, after->samples) {
        if (sample->trace || !sample_is_typical(after, sample))
            continue;
        g_autoptr(GPtrArray) rows = rows_of(template, sample->outcome.output, &changed);
        if (changed)
            return g_steal_pointer(&rows);
        if (!first)
            first = g_steal_pointer(&rows);
    }
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    return first ? g_steal_pointer(&first) : rows_of(template, nothing, &changed);
}
