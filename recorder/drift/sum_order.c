/* Atomics can add in one order in every run of one night, and in another order on the next. */
#include "base/each.h"
#include "drift/rules.h"
#include "model/heads.h"

/* A Python lesson may compile kernels as it runs, so its build says nothing of the compilers. */
static bool ran_alike(const Result *result, const Result *other) {
    const Environment *own = &result->run->environment, *its = &other->run->environment;
    return results_share_software(result, other) && json_equal(own->variables, its->variables) &&
           !g_strcmp0(own->toolkit, its->toolkit) &&
           !g_strcmp0(own->host_compiler, its->host_compiler);
}

/* Whether an earlier night held tonight's software to the baseline, and found no drift. */
static bool had_a_quiet_night(const ResultPair *pair) {
    const Result *earlier = pair->traced, *baseline = pair->baseline;
    if (!earlier || earlier->verdict == VERDICT_DRIFT || earlier->status != baseline->status ||
        g_strcmp0(earlier->baseline_run, baseline->run->id) || !ran_alike(earlier, pair->tonight) ||
        result_has_complete_trace(earlier) != result_has_complete_trace(baseline))
        return false;
    /* Another tolerance may have hidden the change. */
    g_autofree char *then = result_revision(earlier), *now = result_revision(pair->tonight);
    return g_str_equal(then, now);
}

bool sum_order_may_differ(const ResultPair *pair) {
    const Result *tonight = pair->tonight;
    return tonight->run->kind == RUN_GPU && tonight->recipe && tonight->recipe->atomics &&
           (ran_alike(pair->baseline, tonight) || had_a_quiet_night(pair));
}

static bool is_excused(const ResultPair *pair, const Finding *finding) {
    if (finding->level != LEVEL_DRIFT || finding->size != SIZE_ROUNDING)
        return false;
    bool is_result = finding->kind == KIND_RESULT;
    /* A library may have atomics too, and another card is likely to order them otherwise. */
    if (is_result && only_the_card_differs(pair) && ran_alike(pair->baseline, pair->tonight))
        return true;
    return (is_result || finding->kind == KIND_OUTPUT || finding->kind == KIND_FILE) &&
           sum_order_may_differ(pair);
}

void excuse_sum_order(const ResultPair *pair) {
    EACH (Finding, finding, pair->findings) {
        if (!is_excused(pair, finding))
            continue;
        g_autofree char *change = finding->summary;
        finding->summary = g_strconcat(change, "; atomics may have added in another order", NULL);
        finding->level = LEVEL_UNSURE;
        finding->excused = true;
    }
}
