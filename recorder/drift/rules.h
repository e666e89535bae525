/* What the rules of each kind of drift share. Private to this folder. */
#ifndef GPUREC_DRIFT_RULES_H
#define GPUREC_DRIFT_RULES_H

#include "drift/drift.h"

enum { MOST_FINDINGS_OF_A_KIND = 3 };

/* All borrowed. */
typedef struct {
    const Result *baseline, *tonight;
    const Result *previous, *traced; /* as in Precedent */
    const Result *duel;              /* tonight, an earlier result, or NULL */
    bool rebuilt;                    /* sources, flags or compilers differ from the baseline's */
    GPtrArray *findings;
    GPtrArray *doubts;
    const Result *timed; /* what times are held against: the timing baseline, or the baseline */
} ResultPair;

/* Each adds its findings to the case. */
void judge_output(const ResultPair *pair);
void judge_values(const ResultPair *pair);
void judge_launches(const ResultPair *pair);
void judge_build(const ResultPair *pair);
void judge_timing(const ResultPair *pair);

/* Whether the lesson was rebuilt, and the night before has not shown that this changed nothing. A
 * baseline keeps its build after such an edit, so what moves later is not the edit's doing. */
bool edit_is_unproven(const ResultPair *pair);

/* Whether the two have one build, one driver and one model, and the same packages. */
bool results_share_software(const Result *result, const Result *other);
/* Whether tonight shares the baseline's software, and not its card. */
bool only_the_card_differs(const ResultPair *pair);

/* Whether the lesson's own atomics are the likeliest cause of a change in the last digits. */
bool sum_order_may_differ(const ResultPair *pair);
/* Makes drift of the size rounding unsure, where the order of a sum may explain it. Call it after
 * judge_output and judge_values. */
void excuse_sum_order(const ResultPair *pair);

/* Where a race may explain all the drift that has been found so far, makes that unsure and raises a
 * doubt. Call it after judge_output and judge_values. */
void excuse_race(const ResultPair *pair);
/* Whether excuse_race could apply, for all that is known without the output. */
bool race_may_be_excused(const ResultPair *pair);

/* Raises a doubt where a few runs print other things than the rest. It needs no baseline. */
void doubt_repeats(Result *result);

/* Where the lesson was edited, raises the doubt that its `what` ("results") could not be compared.
 */
void doubt_edit(const ResultPair *pair, const char *what, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* How much a difference weighs that only some of tonight's repeats show. After a rebuild it is
 * drift, unless the old build, run tonight, shows one too. */
static inline Level level_of_wavering(const ResultPair *pair, bool old_build_wavers) {
    return pair->rebuilt && !old_build_wavers ? LEVEL_DRIFT : LEVEL_UNSURE;
}

#endif
