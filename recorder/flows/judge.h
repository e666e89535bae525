/* Gives a result its status, verdict and findings. `run`, `diff`, `gate` and `docs` all judge
 * through here, so they can't disagree. The rules are in assess/ and drift/; this file loads from
 * the store what they need, and calls them.
 *
 * To judge a result:
 *
 *     g_auto(Precedents) precedents = {0};
 *     judge_reopen(store, result, error);          only for a result that was read from the store
 *     baseline_load(store, lesson_id, model, &precedents.baseline, error);
 *     precedents_load(store, result, &precedents, error);
 *     judge(result, &precedents);
 *
 * The caller owns the result and the Precedents. Nothing here writes to the store.
 *
 * A stored verdict may be reused only while both baselines are the same and judged_by_these_rules
 * is true. Otherwise judge the result again, as flows/standing.h does. That is how a new baseline
 * or a better rule reaches old nights. */
#ifndef GPUREC_FLOWS_JUDGE_H
#define GPUREC_FLOWS_JUDGE_H

#include "drift/drift.h"
#include "store/store.h"

/* The other results that one is compared with. It owns all but the borrowed, and each may be NULL.
 */
typedef struct {
    Result *baseline;
    Result *previous;  /* the result before it, on the same model */
    Result *traced;    /* the latest earlier one with a complete trace, where `previous` has none */
    Result *duel;      /* one that has timed the same two builds against each other already */
    Store *store;      /* borrowed: it holds the values that they kept */
    GPtrArray *reruns; /* Sample: of the baseline's build, run only to get its values again */
    Result *timing_baseline;         /* the one whose times have replaced the baseline's */
    double speed_up;                 /* of that one's Decision */
    const struct Checkout *checkout; /* borrowed: its history may have a stand-in for a duel */
} Precedents;

/* What the rules see of them. It borrows. */
Precedent precedents_view(const Precedents *precedents);

void precedents_clear(Precedents *precedents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Precedents, precedents_clear)

/* Loads the lesson's baseline on this model, with its outputs. `*baseline` must be NULL, and stays
 * so where there is none. The caller frees it, even after a failure. */
bool baseline_load(Store *store, const char *lesson_id, const char *model, Result **baseline,
                   GError **error);
/* Loads the other precedents. Set `precedents->baseline` first. */
bool precedents_load(Store *store, const Result *result, Precedents *precedents, GError **error);
/* Loads only the duel. For `diff RUN RUN`, which puts the first result in place of the baseline. */
bool precedents_load_duel(Store *store, const Result *result, Precedents *precedents,
                          GError **error);

/* Measures how its values differ from the baseline's, and replaces its status, verdict,
 * findings and doubts. */
void judge(Result *result, const Precedents *precedents);
/* For a result that may still gain runs or measurements: it has only the doubts of the drift rules.
 * Once it is complete, call doubts_update. */
void judge_provisionally(Result *result, const Precedents *precedents);
/* Only measures. Returns false where some of the baseline's values are not at hand. */
bool judge_measure(Result *result, const Precedents *precedents);

/* Whether the result's verdict came from the edition of the rules that this program has. */
bool judged_by_these_rules(const Result *result);
/* Loads a stored result's outputs, and gives it the status that today's rules find. */
bool judge_reopen(Store *store, Result *result, GError **error);

#endif
