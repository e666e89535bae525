/* The doubt about repeats that print different things. */
#include "base/each.h"
#include "drift/rules.h"
#include "drift/text/odd_runs.h"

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
