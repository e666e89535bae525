#include "assess/assess.h"

#include "assess/call_errors.h"
#include "assess/inspections.h"
#include "assess/phrases.h"
#include "assess/repeats.h"
#include "base/each.h"
#include "base/text.h"

#include <string.h>

enum { QUOTE_WIDTH = 120, MOST_USAGE_LINES = 30, PARTING_LINES = 2 };

static char *quote_line(const char *prefix, const char *text, const char *line) {
    guint number = 1;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(line - at))); at++)
        number++;
    g_autofree char *excerpt = text_excerpt_part(line, strcspn(line, "\n"), QUOTE_WIDTH);
    return g_strdup_printf("%sline %u says \"%s\"", prefix, number, excerpt);
}

static guint count_lines(const char *text) {
    guint lines = 0;
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

/* A lesson that declines to run has proved nothing, even where it exits 0. */
static char *declined_reason(const Outcome *outcome, const char *text, const char *failure,
                             bool call_failed) {
    bool went_wrong = failure || call_failed;
    char *unsupported = unsupported_reason(outcome);
    if (unsupported || outcome->ending != ENDING_EXITED)
        return unsupported;
    const char *line = find_waiver(text);
    if (line && (outcome->code == 2 ? !failure || failure == line : !outcome->code && !went_wrong))
        return quote_line("it waived itself: ", text, line);
    if (count_lines(text) > MOST_USAGE_LINES || went_wrong)
        return NULL;
    if ((line = find_usage(text)) && (outcome->code != 0 || count_lines(text) <= PARTING_LINES))
        return quote_line("it needs arguments (\"run\" in lesson.json): ", text, line);
    /* A banner may name the same need, but a lesson that declines stops there. */
    if ((line = find_hardware_need(text)) && !find_success(line) &&
        count_lines(line) <= (outcome->code ? 2 * PARTING_LINES : PARTING_LINES))
        return quote_line("it needs other hardware: ", text, line);
    return NULL;
}

static void assess_ending(Sample *sample, const Rules *rules) {
    const Outcome *outcome = &sample->outcome;
    g_autofree char *text = text_without_colours(outcome->output);
    sample->status = STATUS_FAILED;
    switch (outcome->ending) {
    case ENDING_TIMED_OUT:
        sample->status = STATUS_TIMEOUT;
        sample->reason = g_strdup_printf("it was stopped after %g s", rules->timeout_seconds);
        return;
    case ENDING_SIGNALED:
        sample->status = STATUS_CRASHED;
        sample->reason =
            g_strdup_printf("signal %d (%s)", outcome->code, g_strsignal(outcome->code));
        return;
    case ENDING_FLOODED:
        sample->reason = g_strdup_printf("it was stopped at the output limit of %zu MiB",
                                         g_bytes_get_size(outcome->output) >> 20);
        return;
    case ENDING_UNSTARTED:
        sample->reason = text_excerpt(text, QUOTE_WIDTH);
        return;
    case ENDING_EXITED:
        break;
    }
    const char *failure = find_failure(text, rules);
    g_autofree char *error = sample->trace ? unexpected_error(sample->trace, rules) : NULL;
    g_autofree char *code = g_strdup_printf("exit code %d%s", outcome->code,
                                            !failure        ? ""
                                            : outcome->code ? ", and "
                                                            : ", but ");
    if ((sample->reason = declined_reason(outcome, text, failure, error && !outcome->code)))
        sample->status = STATUS_SKIPPED;
    else if (failure)
        sample->reason = quote_line(code, text, failure);
    else if (outcome->code)
        sample->reason = g_steal_pointer(&code);
    else if (error)
        sample->reason = g_strconcat("exit code 0, but ", error, NULL);
    else
        sample->status = STATUS_PASSED;
    if (sample->status == STATUS_FAILED && strstr(text, "invalid device ordinal")) {
        g_autofree char *reason = sample->reason;
        sample->reason = g_strconcat("it asks for a second GPU: ", reason, NULL);
    }
}

void assess_sample(Sample *sample, const Rules *rules) {
    g_clear_pointer(&sample->reason, g_free);
    sample->assessed = true;
    assess_ending(sample, rules);
    Ending ending = sample->outcome.ending;
    if (!rules->expect_failure || sample->status == STATUS_SKIPPED ||
        (ending != ENDING_EXITED && ending != ENDING_SIGNALED))
        return;
    bool failed = sample->status != STATUS_PASSED;
    g_free(sample->reason);
    sample->status = failed ? STATUS_PASSED : STATUS_FAILED;
    sample->reason = failed ? NULL : g_strdup("lesson.json expects it to fail, and it didn't");
}

void assess_result(Result *result) {
    EACH (Sample, sample, result->samples)
        if (!sample->assessed)
            assess_sample(sample, result->rules);
    const Sample *worst = worst_repeat(result);
    g_clear_pointer(&result->reason, g_free);
    result->status = result->halt ? result->halt->status : worst ? worst->status : STATUS_PASSED;
    if (result->halt)
        result->reason = g_strdup(result->halt->reason);
    else if (!worst)
        assess_inspections(result);
    else
        result->reason = repeats_reason(result, worst);
}
