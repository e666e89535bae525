/* A race can come out one way in every run of one night or card, and another way on the next. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/weighing.h"
#include "drift/values/wobble.h"

static bool runs_a_known_race(const ResultPair *pair) {
    return results_share_software(pair->tonight, pair->baseline) && results_race(pair->baseline);
}

bool race_may_be_excused(const ResultPair *pair) {
    return only_the_card_differs(pair) || runs_a_known_race(pair);
}

/* A large change of the output with no figures is in more than its numbers. */
static bool race_may_explain(const Finding *finding) {
    if (finding->kind == KIND_RESULT)
        return finding->altered;
    if (finding->values ? finding->values->nonfinite > 0 : finding->size == SIZE_LARGE)
        return false;
    return finding->kind == KIND_OUTPUT && g_str_has_prefix(finding->summary, PINNED_PREFIX);
}

static bool doubt_other_card(const ResultPair *pair, const GPtrArray *drift) {
    const Finding *printed = NULL;
    g_autoptr(GString) results = g_string_new("on another card");
    EACH (const Finding, finding, drift) {
        if (finding->kind == KIND_RESULT)
            g_string_append(results, finding->altered);
        else if (!printed)
            printed = finding;
    }
    if (!printed || !only_the_card_differs(pair) || !tracing_changes_output(pair))
        return false;
    doubts_add(pair->doubts, DOUBT_RACE, results->str,
               "its baseline's runs disagreed, and it prints other values on another card, which "
               "suggests a race: %s",
               printed->summary);
    return true;
}

/* Accepting one outcome must not clear the next. Where no digest names it, the night does. */
static bool doubt_spread(const ResultPair *pair, const GPtrArray *drift) {
    if (!runs_a_known_race(pair))
        return false;
    g_autoptr(GString) outcome = g_string_new(pair->baseline->run->id);
    EACH (const Finding, finding, drift)
        if (finding->kind == KIND_RESULT && finding->after)
            g_string_append_printf(outcome, "\n%s %s", finding->altered, finding->after);
        else
            g_string_append_printf(outcome, "\n%s", pair->tonight->run->id);
    doubts_add(pair->doubts, DOUBT_RACE, outcome->str,
               "the race in its baseline may reach further: %s",
               ((const Finding *)drift->pdata[0])->summary);
    return true;
}

void excuse_race(const ResultPair *pair) {
    g_autoptr(GPtrArray) drift = g_ptr_array_new();
    EACH (Finding, finding, pair->findings) {
        if (finding->level != LEVEL_DRIFT)
            continue;
        if (!race_may_explain(finding))
            return;
        g_ptr_array_add(drift, finding);
    }
    if (!drift->len || pair->tonight->status != STATUS_PASSED ||
        !(doubt_other_card(pair, drift) || doubt_spread(pair, drift)))
        return;
    EACH (Finding, finding, drift) {
        finding->level = LEVEL_UNSURE;
        finding->excused = true;
    }
}
