#include "assess/repeats.h"

#include "assess/call_errors.h"
#include "base/each.h"

#include <string.h>

const Sample *worst_repeat(const Result *result) {
    const Sample *worst = NULL;
    EACH (const Sample, sample, result->samples)
        if (sample->status != STATUS_PASSED && !result_hung_when_traced(result, sample) &&
            (!worst || (status_is_failure(sample->status) && !status_is_failure(worst->status))))
            worst = sample;
    return worst;
}

typedef struct {
    guint runs, unpassed;
} Tally;

static char *name_unpassed_runs(const Result *result) {
    Tally plain = {0, 0}, traced = {0, 0};
    EACH (const Sample, sample, result->samples) {
        if (result_hung_when_traced(result, sample))
            continue;
        Tally *tally = sample->trace ? &traced : &plain;
        tally->runs++;
        tally->unpassed += sample->status != STATUS_PASSED;
    }
    guint runs = plain.runs + traced.runs, unpassed = plain.unpassed + traced.unpassed;
    if (unpassed == runs)
        return g_strdup("");
    if (!plain.unpassed && traced.unpassed == traced.runs)
        return g_strdup("every traced run: ");
    /* One plain run that fails beside one traced run is no pattern. */
    if (!traced.unpassed && plain.unpassed == plain.runs && plain.runs > 1)
        return g_strdup("every plain run: ");
    return g_strdup_printf("%u of %u runs: ", unpassed, runs);
}

/* A program seldom knows which kernel is at fault, and only a traced run can tell. */
static char *error_behind(const Result *result, const Sample *worst) {
    EACH (const Sample, sample, result->samples) {
        if (!sample->trace || sample->status != worst->status || !status_is_failure(worst->status))
            continue;
        g_autofree char *error = unexpected_error(sample->trace, result->rules);
        if (error)
            return strstr(worst->reason, error) ? NULL : g_steal_pointer(&error);
    }
    return NULL;
}

char *repeats_reason(const Result *result, const Sample *worst) {
    g_autofree char *runs = name_unpassed_runs(result);
    g_autofree char *error = error_behind(result, worst);
    return g_strconcat(runs, worst->reason, error ? "; " : NULL, error, NULL);
}
