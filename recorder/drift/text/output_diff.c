#include "drift/text/output_diff.h"

#include "base/each.h"
#include "drift/text/align.h"
#include "drift/text/bounds.h"
#include "drift/text/odd_runs.h"
#include "drift/text/pairing.h"
#include "drift/text/steady_values.h"
#include "drift/text/timelike.h"

typedef struct {
    Diff diff;
    Template *template;
    Pairing *pairing;
} OutputDiff;

static DiffSide side_of(Place place, const Line *line) {
    if (!line)
        return (DiffSide){0};
    return (DiffSide){.number = output_line_number(place.output, place.at),
                      .text = line_text_shown(&line->text, 0, line->text.length),
                      .length = line->text.length};
}

static void mark_hidden(DiffSide *side, const Line *line) {
    if (!line || !(line->text.has_dates || line->text.has_ignored))
        return;
    for (guint start = 0, end; start < side->length; start = end) {
        char hidden = line_text_hidden_at(&line->text, start);
        for (end = start + 1;
             end < side->length && line_text_hidden_at(&line->text, end) == hidden;)
            end++;
        if (hidden)
            diff_side_add_span(side, (Span){start, end,
                                            hidden == HIDDEN_DATE ? "a date or the scratch folder"
                                                                  : "ignored by lesson.json"});
    }
}

static void mark_tokens(DiffSide *side, const Line *line, guint start, guint end,
                        const char *mask) {
    for (guint i = start; i < end; i++) {
        const Token *token = line_token(line, i);
        if (token->kind != TOKEN_DATE)
            diff_side_add_span(side, (Span){token->start, token_end(token), mask});
    }
}

/* A row with both sides. */
typedef struct {
    DiffRow *row;
    LineTemplate *before;
    const Line *after;
    const Allowance *allowance;
    const char *unpaired; /* the mask of a token with no partner */
} TokenDiff;

static bool token_fits_at(guint before, guint after, const void *context) {
    const TokenDiff *diff = context;
    return token_fits(diff->before, before, line_token(diff->after, after), diff->allowance);
}

static void mark_both(const TokenDiff *diff, guint before, guint after, const char *mask) {
    mark_tokens(&diff->row->before, diff->before->first, before, before + 1, mask);
    mark_tokens(&diff->row->after, diff->after, after, after + 1, mask);
}

static void mark_partners(const TokenDiff *diff, guint before, guint after) {
    Field field = diff->before->fields[before];
    const char *mask = field_mask_reason(field);
    if (!mask &&
        !token_equal(line_token(diff->before->first, before), line_token(diff->after, after)))
        mask = diff->allowance->made_up_times &&
                       (is_timelike(diff->before->first, before) || line_ranks_times(diff->after))
                   ? "a time"
                   : "within the tolerance";
    if (mask && field.measure != MEASURE_TIME_UNIT)
        mark_both(diff, before, after, mask);
}

static void mark_by_position(const TokenDiff *diff, const Bounds *bounds) {
    for (guint i = 0; i < diff->after->count; i++) {
        if (token_fits_at(i, i, diff) && !bounds_reach(bounds, diff->after, i))
            mark_partners(diff, i, i);
        else
            mark_both(diff, i, i, diff->unpaired);
    }
}

static void mark_by_alignment(const TokenDiff *diff) {
    const Line *first = diff->before->first;
    g_autoptr(GArray) matches = align(first->count, diff->after->count, token_fits_at, diff);
    guint before = 0, after = 0;
    EACH_VALUE (const Match, match, matches) {
        mark_tokens(&diff->row->before, first, before, match->before, diff->unpaired);
        mark_tokens(&diff->row->after, diff->after, after, match->after, diff->unpaired);
        for (guint i = 0; i < match->length; i++)
            mark_partners(diff, match->before + i, match->after + i);
        before = match->before + match->length;
        after = match->after + match->length;
    }
}

static void mark_pair(DiffRow *row, const Pairing *pairing, guint index, const Line *after) {
    g_auto(LineTemplate) before = fixed_line_open(pairing->template->fixed, index);
    /* A line may fit as a whole though its tokens don't pair up. */
    const char *unpaired = row->kind != ROW_SAME   ? NULL
                           : before.traits->ragged ? field_mask_reason((Field){.mask = MASK_VALUE})
                           : before.traits->names_card
                               ? "it names the card"
                               : "a date, a time or a reading of the machine";
    TokenDiff diff = {row, &before, after, &pairing->allowance, unpaired};
    mark_hidden(&row->before, before.first);
    mark_hidden(&row->after, after);
    if (before.first->count == after->count)
        mark_by_position(&diff, &(Bounds){pairing->template, index, &before});
    else
        mark_by_alignment(&diff);
}

static void mark_alone(DiffSide *side, const Line *line, RowKind kind) {
    if (kind == ROW_SAME && side->length && !line_is_ignored(line))
        diff_side_add_span(
            side, (Span){0, side->length, "such lines came and went in the baseline's runs"});
    else
        mark_hidden(side, line);
}

typedef struct {
    RowVisitor *visit;
    void *data;
} Reader;

static void make_row(const Pairing *pairing, const LinePair *pair, void *data) {
    const Reader *reader = data;
    g_autoptr(Line) before = place_line(pair->before);
    g_autoptr(Line) after = place_line(pair->after);
    DiffRow row = {pair->kind, side_of(pair->before, before), side_of(pair->after, after)};
    if (before && after)
        mark_pair(&row, pairing, pair->index, after);
    else
        mark_alone(before ? &row.before : &row.after, before ? before : after, pair->kind);
    reader->visit(&row, reader->data);
    diff_side_clear(&row.before);
    diff_side_clear(&row.after);
}

static void visit_rows(const Diff *diff, RowVisitor *visit, void *data) {
    pairing_visit(((const OutputDiff *)diff)->pairing, make_row, &(Reader){visit, data});
}

static void count_row(G_GNUC_UNUSED const Pairing *pairing, const LinePair *pair, void *data) {
    Diff *diff = data;
    if (pair->kind != ROW_SAME) {
        bitset_add(diff->changed, diff->rows);
        diff->changed_rows++;
    }
    diff->rows++;
}

static void drop_output(OutputDiff *own) {
    g_clear_pointer(&own->pairing, pairing_free);
    g_clear_pointer(&own->diff.changed, g_free);
    own->diff.rows = own->diff.changed_rows = 0;
}

static void choose_output(OutputDiff *own, GBytes *output) {
    const GPtrArray *befores = own->template->outputs;
    drop_output(own);
    own->pairing = pairing_new(own->template, output);
    own->diff.changed = bitset_new(own->pairing->output->count +
                                   (befores->len ? ((Output *)befores->pdata[0])->count : 0));
    pairing_visit(own->pairing, count_row, &own->diff);
}

static void output_diff_free(Diff *diff) {
    OutputDiff *own = (OutputDiff *)diff;
    drop_output(own);
    template_free(own->template);
    g_free(own);
}

/* The rules have seen more than these two results, and found no change of output. */
static bool is_excused(const Result *after, const Result *before) {
    EACH (const Finding, finding, after->findings)
        if (finding->kind == KIND_OUTPUT && finding->level > LEVEL_NOTE)
            return false;
    return !g_strcmp0(after->baseline_run, before->run->id);
}

/* Where only one of the repeats differs, that is the one to show; where none does, the first. */
static OutputDiff *diff_of_runs(const Result *before, const Result *after, Runs runs) {
    g_autoptr(OddRuns) odd = odd_runs_find(before, after->rules);
    OutputDiff *own = g_new(OutputDiff, 1);
    *own = (OutputDiff){.diff = {.visit_rows = visit_rows, .free = output_diff_free},
                        .template = template_learn(before, runs, after->rules, odd->outputs)};
    if (result_is_rebuilt(after, before) && !is_excused(after, before))
        steady_values_unmask(own->template, before, after,
                             g_strcmp0(after->duel_key, before->build_key) ? NULL : after);
    g_autoptr(GPtrArray) outputs = outputs_of(after, runs);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    GBytes *first = outputs->len ? outputs->pdata[0] : nothing;
    choose_output(own, first);
    for (guint i = 1; i < outputs->len && !own->diff.changed_rows; i++)
        if (!g_bytes_equal(outputs->pdata[i], own->pairing->output->bytes))
            choose_output(own, outputs->pdata[i]);
    if (!own->diff.changed_rows && own->pairing->output->bytes != first)
        choose_output(own, first);
    return own;
}

static bool has_pinned_runs(const Result *result) {
    g_autoptr(GPtrArray) outputs = outputs_of(result, RUNS_PINNED);
    return outputs->len;
}

/* The rules put the gravest of their findings on output first. */
static bool differs_when_pinned(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_OUTPUT)
            return g_str_has_prefix(finding->summary, PINNED_PREFIX);
    return false;
}

Diff *output_diff(const Result *before, const Result *after) {
    if (result_lacks_output(before) || result_lacks_output(after))
        before = after; /* no line is known to differ */
    bool pinned = differs_when_pinned(after) && has_pinned_runs(before) && has_pinned_runs(after);
    return &diff_of_runs(before, after, pinned ? RUNS_PINNED : RUNS_PLAIN)->diff;
}
