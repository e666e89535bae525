#include "drift/text/uncompared.h"

#include "drift/text/ambient.h"
#include "drift/text/mismatch.h"
#include "drift/text/timelike.h"
#include "drift/values/slots.h"

#include <math.h>

/* Bounds lie twenty spreads away, so those of a fraction that varies by more hold nothing. */
static const double widest_bounded_spread = 0.05;

static bool is_bounded(LineTemplate *line, guint index) {
    if (line->traits->ragged || line->fields[index].kinds_seen != 1 << TOKEN_NUMBER ||
        !number_is_fraction(line_token(line->first, index)))
        return false;
    double first = token_value(line_token(line->first, index));
    for (guint run = 1; run < line->variants.count; run++)
        if (fabs(token_value(variant_token(line, run, index)) - first) >
            widest_bounded_spread * fabs(first))
            return false;
    return true;
}

/* What the comparison of a line is worth. */
typedef enum {
    WORTH_NOTHING, /* a heading, or times */
    WORTH_LOST,    /* its values may be anything */
    WORTH_SOMETHING,
} Worth;

/* A heading or a farewell, which is the same whatever was computed. */
static bool is_frame(const Line *line) {
    return token_is_mark(line_token(line, line->count - 1), ":=-") ||
           line_has_word(line, 0, line->count,
                         " done finished complete completed end bye exiting ");
}

static Worth worth_of(LineTemplate *line) {
    Line *first = line->first;
    bool lost = line->traits->ragged, timed = false;
    for (guint i = 0; i < first->count; i++) {
        Field field = line->fields[i];
        if (field.measure || is_timelike(first, i) ||
            ambient_at(first, line_token(first, i)->start))
            timed = true;
        else if (field.mask == MASK_NONE || field.mask == MASK_ROUNDING ? field.kind == TOKEN_NUMBER
                                                                        : is_bounded(line, i))
            return WORTH_SOMETHING;
        else
            lost |= field.mask != MASK_NONE;
    }
    if (lost)
        return WORTH_LOST;
    return timed || !line_has_kind(first, TOKEN_WORD) || is_frame(first) ? WORTH_NOTHING
                                                                         : WORTH_SOMETHING;
}

char *first_uncompared_line(const Template *template) {
    char *lost = NULL;
    for (guint index = template->fixed->count; index-- > 0;) {
        g_auto(LineTemplate) line = fixed_line_open(template->fixed, index);
        Worth worth = worth_of(&line);
        if (worth == WORTH_SOMETHING)
            return lost;
        if (worth == WORTH_LOST) {
            g_free(lost);
            lost = line_quote(line.first);
        }
    }
    const LineList *optional = template->optional ? template->optional->runs->pdata[0] : NULL;
    if (lost || !optional || !optional->count)
        return lost;
    g_autoptr(Line) line = line_list_line(optional, 0);
    return line_quote(line);
}

static bool results_were_compared(const ResultPair *pair) {
    const Trace *trace = result_trace(pair->baseline);
    return result_has_complete_trace(pair->baseline) && result_has_complete_trace(pair->tonight) &&
           (trace->copies->len || trace->memory->len) && !results_vary(pair->baseline);
}

bool edit_rests_on_output(const ResultPair *pair, Runs runs) {
    if (!pair->rebuilt || pair->tonight->status != STATUS_PASSED || results_were_compared(pair))
        return false;
    g_autoptr(GPtrArray) pinned = outputs_of(pair->baseline, RUNS_PINNED);
    return runs == (pinned->len > 1 && result_is_pinned(pair->tonight) ? RUNS_PINNED : RUNS_PLAIN);
}
