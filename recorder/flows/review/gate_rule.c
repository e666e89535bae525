#include "flows/review/gate_rule.h"

#include "render/findings.h"

static const char *staleness(const CellEvidence *evidence, const Result *result) {
    if (!evidence->in_course)
        return "the lesson has left the course";
    if (result->status == STATUS_MISSING)
        return "the lesson has come back";
    return g_strcmp0(evidence->identity, result->recipe ? result->recipe->identity : NULL)
               ? "the sources have changed"
               : "the rules in lesson.json have changed";
}

static double age_in_days(const CellEvidence *evidence, const Run *run) {
    return (double)(evidence->now - run->started) / G_TIME_SPAN_DAY;
}

bool gate_is_too_old(const CellEvidence *evidence, const Run *run) {
    double days = age_in_days(evidence, run);
    return evidence->max_age_days && (days < -1 || days > evidence->max_age_days);
}

const char *gate_outdated(const CellEvidence *evidence, const Standing *standing, char **why) {
    const Run *run = standing->result->run;
    if (standing != evidence->deciding) {
        *why = g_strdup_printf("%s since the run of %s", staleness(evidence, standing->result),
                               run->night);
        return evidence->in_course ? "stale" : "gone";
    }
    double days = age_in_days(evidence, run);
    if (evidence->in_course && gate_is_too_old(evidence, run)) {
        *why = days < 0 ? g_strdup("its run is dated in the future, so its age is unknown")
                        : g_strdup_printf("its run is %.1f days old, and the limit is %d", days,
                                          evidence->max_age_days);
        return "old";
    }
    if (!standing->unfinished || state_is_open(standing->state))
        return NULL;
    *why = g_strdup_printf("the night of %s was to record it, and has not (run %s)",
                           standing->unfinished->night, standing->unfinished->id);
    return "unfinished";
}

const char *gate_rule(const CellEvidence *evidence, char **summary) {
    const Standing *standing = evidence->deciding ? evidence->deciding : evidence->newest;
    const char *outdated = gate_outdated(evidence, standing, summary);
    if (outdated)
        return outdated;
    if (state_is_open(standing->state)) {
        *summary =
            g_strdup_printf("%s since %s%s: %s", state_names[standing->state], standing->since,
                            standing_size_note(standing), standing_headline(standing));
        return state_names[standing->state];
    }
    if (standing_is_doubted(standing)) {
        guint more = standing->result->doubts->len - 1;
        *summary =
            more ? g_strdup_printf("doubt, with %u more: %s", more, standing_headline(standing))
                 : g_strconcat("doubt: ", standing_headline(standing), NULL);
        return "doubt";
    }
    const Result *result = standing->result;
    if (result->status == STATUS_PASSED && !standing->has_baseline) {
        *summary = g_strdup("it has no baseline there, so nothing was compared");
        return "no-evidence";
    }
    if (result->status != STATUS_BUILT || (result->recipe && !*result->recipe->run))
        return NULL;
    *summary = g_strdup("it was built and not run");
    return "no-evidence";
}
