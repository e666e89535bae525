/* The one place where a result gets its verdict: on its night, and whenever it is read again.
 *
 *     g_auto(Precedents) precedents = {0};
 *     baseline_load(store, lesson_id, model, &precedents.baseline, ...);
 *     precedents_load(store, result, &precedents, ...);
 *     judge(result, &precedents);             again after each new sample
 *
 * A stored result goes through judge_reopen first. Its stored verdict is only a cache, which holds
 * while the rules and the baseline are those that gave it. So a change of either reaches old
 * nights. */
#ifndef GPUREC_FLOWS_JUDGE_H
#define GPUREC_FLOWS_JUDGE_H

#include "store/store.h"

/* The results that a verdict rests on, as in drift/drift.h. Owns them; each may be NULL. */
typedef struct {
    Result *baseline, *previous, *traced, *duel;
    Store *store;      /* borrowed: it holds the values that they kept */
    GPtrArray *reruns; /* Sample: of the baseline's build, run only to get its values again */
} Precedents;

void precedents_clear(Precedents *precedents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Precedents, precedents_clear)

/* The baseline, ready to be judged against; NULL where there is none. The caller frees it. */
bool baseline_load(Store *store, const char *lesson_id, const char *model, Result **baseline,
                   GError **error);
/* Loads all but the baseline, which must be set already. */
bool precedents_load(Store *store, const Result *result, Precedents *precedents, GError **error);
/* Loads only the duel, for comparing two results of which neither is a baseline. */
bool precedents_load_duel(Store *store, const Result *result, Precedents *precedents,
                          GError **error);

/* Measures how its values differ from the baseline's, and replaces its status, verdict and
 * findings. */
void judge(Result *result, const Precedents *precedents);
/* Only measures. Returns false where some of the baseline's values are not at hand. */
bool judge_measure(Result *result, const Precedents *precedents);

/* Whether the rules of this very program gave the result its verdict. */
bool judged_by_these_rules(const Result *result);
/* Loads a stored result's outputs, and gives it the status that today's rules find. */
bool judge_reopen(Store *store, Result *result, GError **error);

#endif
