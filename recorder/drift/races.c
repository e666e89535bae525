/* A race can come out one way in every run on one card, and another way on the next. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/weighing.h"

bool only_the_card_differs(const ResultPair *pair) {
    const Environment *then = &pair->baseline->run->environment,
                      *now = &pair->tonight->run->environment;
    return !pair->rebuilt && !result_has_other_packages(pair->tonight, pair->baseline) &&
           !g_strcmp0(then->driver, now->driver) && !g_strcmp0(then->model, now->model) &&
           g_strcmp0(then->card, now->card);
}

/* A large change of the output with no figures is in more than its numbers. */
static bool race_may_explain(const Finding *finding) {
    if (finding->kind == KIND_RESULT)
        return finding->altered;
    if (finding->values ? finding->values->nonfinite > 0 : finding->size == SIZE_LARGE)
        return false;
    return finding->kind == KIND_OUTPUT && g_str_has_prefix(finding->summary, PINNED_PREFIX);
}

void excuse_race(const ResultPair *pair) {
    if (pair->tonight->status != STATUS_PASSED || !only_the_card_differs(pair))
        return;
    const Finding *printed = NULL;
    g_autoptr(GString) results = g_string_new("on another card");
    EACH (const Finding, finding, pair->findings) {
        if (finding->level != LEVEL_DRIFT)
            continue;
        if (!race_may_explain(finding))
            return;
        if (finding->kind == KIND_RESULT)
            g_string_append(results, finding->altered);
        else if (!printed)
            printed = finding;
    }
    if (!printed || !tracing_changes_output(pair))
        return;
    doubts_add(pair->doubts, DOUBT_RACE, results->str,
               "its baseline's runs disagreed, and it prints other values on another card, which "
               "suggests a race: %s",
               printed->summary);
    EACH (Finding, finding, pair->findings)
        finding->level = MIN(finding->level, LEVEL_UNSURE);
}
