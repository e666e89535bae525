/* What a change of the lesson or its software since the baseline means for the rules. */
#include "drift/rules.h"

bool results_share_software(const Result *result, const Result *other) {
    const Environment *own = &result->run->environment, *its = &other->run->environment;
    return !result_is_rebuilt(result, other) && !result_has_other_packages(result, other) &&
           !g_strcmp0(own->driver, its->driver) && !g_strcmp0(own->model, its->model);
}

bool only_the_card_differs(const ResultPair *pair) {
    return results_share_software(pair->tonight, pair->baseline) &&
           g_strcmp0(pair->baseline->run->environment.card, pair->tonight->run->environment.card);
}

bool edit_is_unproven(const ResultPair *pair) {
    const Result *previous = pair->previous;
    return pair->rebuilt && !(previous && previous->verdict == VERDICT_SAME &&
                              (previous->samples->len || previous->status == STATUS_BUILT) &&
                              !result_is_rebuilt(pair->tonight, previous) &&
                              !g_strcmp0(previous->baseline_run, pair->baseline->run->id));
}

void doubt_edit(const ResultPair *pair, const char *what, const char *format, ...) {
    const Recipe *before = pair->baseline->recipe, *after = pair->tonight->recipe;
    if (!before || !after || !g_strcmp0(before->identity, after->identity))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *evidence = g_strjoin(" ", what, after->identity, NULL);
    doubts_add(pair->doubts, DOUBT_UNCOMPARED, evidence,
               "it was edited, and its %s could not be compared: %s", what, why);
}
