/* How much it weighs that some of tonight's runs don't print what the baseline's did.
 *
 *     g_auto(Weighing) plain = weigh_plain_runs(pair, odd);
 *     g_auto(Weighing) pinned = weigh_pinned_runs(pair, odd, &plain);
 *
 * `odd` is of the baseline. Each step holds one template at a time. A Weighing owns its members. */
#ifndef GPUREC_DRIFT_TEXT_WEIGHING_H
#define GPUREC_DRIFT_TEXT_WEIGHING_H

#include "drift/rules.h"
#include "drift/text/mismatch.h"
#include "drift/text/odd_runs.h"

typedef struct {
    Runs runs;
    guint repeats, differing;
    Level level;
    Mismatch *shown;  /* the gravest; NULL where all fit, and then the next three are not set */
    Size size;        /* the worst of any repeat */
    Figures *figures; /* of `shown` */
    Level if_seeded;  /* of plain runs: the level, should the lesson's seeds explain them */
    char *uncompared; /* a line that keeps these runs from checking an edit, or NULL */
} Weighing;

Weighing weigh_plain_runs(const ResultPair *pair, const OddRuns *odd);
/* Where the pinned runs match and the lesson is seeded, it also lowers `plain`'s level. */
Weighing weigh_pinned_runs(const ResultPair *pair, const OddRuns *odd, Weighing *plain);

/* Whether most of the baseline's plain runs agree on answers that its pinned runs don't give. Seeds
 * would give each plain run answers of its own. */
bool tracing_changes_output(const ResultPair *pair);

void weighing_clear(Weighing *weighing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Weighing, weighing_clear)

#endif
