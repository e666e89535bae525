/* A race can come out one way in every run on one card, and another way on the next. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/weighing.h"
#include "drift/values/wobble.h"

bool only_the_card_differs(const ResultPair *pair) {
    const Environment *then = &pair->baseline->run->environment,
                      *now = &pair->tonight->run->environment;
    return !pair->rebuilt && !result_has_other_packages(pair->tonight, pair->baseline) &&
           !g_strcmp0(then->driver, now->driver) && !g_strcmp0(then->model, now->model) &&
           g_strcmp0(then->card, now->card);
}

/* Without pinned seeds, runs that disagree are no sign of a race. */
static bool baseline_shows_race(const ResultPair *pair) {
    if (!result_is_pinned(pair->baseline) || result_lacks_output(pair->baseline))
        return false;
    g_autoptr(OddRuns) odd = odd_runs_find(pair->baseline, pair->tonight->rules);
    return odd->odd_repeats || results_vary_widely(pair->baseline) ||
           tracing_changes_output(pair, odd);
}

static bool is_drift_in_data(const Finding *finding) {
    return finding->level == LEVEL_DRIFT &&
           (finding->kind == KIND_OUTPUT || finding->kind == KIND_RESULT ||
            finding->kind == KIND_FILE);
}

/* Moving to another card must not close drift that the baseline's own card has shown. */
static bool drifted_before(const ResultPair *pair) {
    const Result *previous = pair->previous;
    if (previous && !result_is_rebuilt(pair->tonight, previous) &&
        !g_strcmp0(previous->baseline_run, pair->baseline->run->id))
        EACH (const Finding, finding, previous->findings)
            if (is_drift_in_data(finding))
                return true;
    return false;
}

void excuse_race(const ResultPair *pair) {
    const Finding *first = NULL;
    EACH (const Finding, finding, pair->findings) {
        if (!is_drift_in_data(finding))
            continue;
        if (finding->values && finding->values->nonfinite > 0)
            return;
        first = first ? first : finding;
    }
    if (!first || pair->tonight->status != STATUS_PASSED || !only_the_card_differs(pair) ||
        drifted_before(pair) || !baseline_shows_race(pair))
        return;
    doubts_add(pair->doubts, DOUBT_RACE, "on another card",
               "it gives other values on another card, and its baseline's runs disagreed too, "
               "which suggests a race: %s",
               first->summary);
    EACH (Finding, finding, pair->findings)
        if (is_drift_in_data(finding))
            finding->level = LEVEL_UNSURE;
}
