/* Doubts about what a lesson prints: repeats that disagree, and an edit that nothing can check. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/ambient.h"
#include "drift/text/mismatch.h"
#include "drift/text/odd_runs.h"
#include "drift/text/timelike.h"
#include "drift/values/slots.h"

#include <math.h>

/* Bounds lie twenty spreads away, so those of a fraction that varies by more hold nothing. */
static const double widest_bounded_spread = 0.05;

static char *describe(const Oddity *oddity) {
    if (!oddity->usual)
        return g_strdup_printf("printed \"%s\", and the others did not", oddity->odd);
    if (!oddity->odd)
        return g_strdup_printf("did not print \"%s\"", oddity->usual);
    return g_strdup_printf("printed \"%s\"%s where most printed \"%s\"", oddity->odd,
                           oddity->values ? "" : " or the like", oddity->usual);
}

void doubt_repeats(Result *result) {
    if (result->status != STATUS_PASSED)
        return;
    g_autoptr(OddRuns) odd = odd_runs_find(result, result->rules);
    EACH (const Oddity, oddity, odd->oddities) {
        g_autofree char *what = describe(oddity);
        g_autofree char *evidence = g_strconcat(oddity->place, oddity->values, NULL);
        doubts_add(result->doubts, DOUBT_REPEATS, evidence, "%u of %u runs %s", oddity->runs,
                   odd->repeats, what);
    }
}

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

/* Titles and settings come first, and prove nothing of the answers after them. So this is the first
 * line whose values are lost and after which none is worth anything, or NULL. The caller frees it.
 */
static char *find_lost_line(const Result *baseline, Runs runs, const Rules *rules) {
    g_autoptr(Template) template = template_learn(baseline, runs, rules, NULL);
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

/* Where only a few runs are odd, the usual output is still compared. */
static bool varies_freely(const Result *baseline, const Rules *rules) {
    g_autoptr(OddRuns) odd = odd_runs_find(baseline, rules);
    return !odd->odd_repeats;
}

void doubt_uncompared_output(const ResultPair *pair) {
    const Result *baseline = pair->baseline, *tonight = pair->tonight;
    if (!pair->rebuilt || tonight->status != STATUS_PASSED || results_were_compared(pair))
        return;
    g_autoptr(GPtrArray) pinned = outputs_of(baseline, RUNS_PINNED);
    Runs runs = pinned->len > 1 && result_is_pinned(tonight) ? RUNS_PINNED : RUNS_PLAIN;
    g_autofree char *lost = find_lost_line(baseline, runs, tonight->rules);
    if (lost && varies_freely(baseline, tonight->rules))
        doubt_edit(pair, "output", "its last values vary from run to run: \"%s\"", lost);
}
