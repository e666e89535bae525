#include "assess/assess.h"

#include "assess/call_errors.h"
#include "assess/declining.h"
#include "assess/exceptions.h"
#include "assess/inspections.h"
#include "assess/line_doubts.h"
#include "assess/repeats.h"
#include "base/each.h"
#include "base/text.h"

#include <string.h>

enum { QUOTE_WIDTH = 120 };
/* A shell's codes for a program that it can't execute, and one that it can't find. */
enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

static char *failure_reason(const Reading *reading, const Remark *failure, int code) {
    g_autofree char *prefix = g_strdup_printf("exit code %d, %s ", code, code ? "and" : "but");
    g_autofree char *quote = remark_quote(prefix, failure);
    g_autofree char *name =
        reading->failing_case ? text_excerpt(reading->failing_case, QUOTE_WIDTH) : NULL;
    return g_strconcat(quote, name && !strstr(quote, name) ? "; the failing case is " : NULL, name,
                       NULL);
}

static char *exception_reason(const Reading *reading) {
    g_autoptr(GPtrArray) exceptions = exceptions_read(reading->text);
    if (!exceptions->len)
        return NULL;
    g_autofree char *name =
        reading->failing_case ? text_excerpt(reading->failing_case, QUOTE_WIDTH) : NULL;
    return g_strconcat(exceptions->pdata[0], name ? "; the failing case is " : NULL, name, NULL);
}

static void assess_exit(Sample *sample, const Reading *reading, const Rules *rules) {
    int code = sample->outcome.code;
    const Remark *failure = reading_find(reading, MEANING(FAILURE));
    g_autofree char *raised = code ? exception_reason(reading) : NULL;
    g_autofree char *error = sample->trace ? unexpected_error(sample->trace, rules) : NULL;
    if ((sample->reason = unsupported_reason(&sample->outcome)) ||
        ((code || !error) && (sample->reason = declined_reason(reading, code))))
        sample->status = STATUS_SKIPPED;
    else if (raised)
        sample->reason = g_steal_pointer(&raised);
    else if (failure)
        sample->reason = failure_reason(reading, failure, code);
    else if (code)
        sample->reason = g_strdup_printf("exit code %d", code);
    else if (error)
        sample->reason = g_strconcat("exit code 0, but ", error, NULL);
    else
        sample->status = STATUS_PASSED;
    if (sample->status == STATUS_FAILED && strstr(reading->text, "invalid device ordinal")) {
        g_autofree char *reason = sample->reason;
        sample->reason = g_strconcat("it asks for a second GPU: ", reason, NULL);
    }
}

/* A program that never started has not failed in the way that it was meant to. */
static void expect_failure(Sample *sample, const Reading *reading) {
    const Remark *unstarted = reading ? reading_find(reading, MEANING(UNSTARTED)) : NULL;
    int code = reading ? sample->outcome.code : 0;
    g_free(sample->reason);
    if (sample->status == STATUS_PASSED)
        sample->reason = g_strdup("lesson.json expects it to fail, and it didn't");
    else if (unstarted)
        sample->reason = remark_quote("it never started: ", unstarted);
    else if (code == EXIT_NOT_EXECUTABLE || code == EXIT_NOT_FOUND)
        sample->reason = g_strdup_printf("it never started: exit code %d", code);
    else
        sample->reason = NULL;
    sample->status = sample->reason ? STATUS_FAILED : STATUS_PASSED;
}

void assess_sample(Sample *sample, const Rules *rules) {
    const Outcome *outcome = &sample->outcome;
    g_autoptr(Reading) reading = NULL;
    g_clear_pointer(&sample->reason, g_free);
    sample->assessed = true;
    sample->status = STATUS_FAILED;
    switch (outcome->ending) {
    case ENDING_TIMED_OUT:
        sample->status = STATUS_TIMEOUT;
        sample->reason = g_strdup_printf("it was stopped after %g s", rules->timeout_seconds);
        return;
    case ENDING_FLOODED:
        sample->reason = g_strdup_printf("it was stopped at the output limit of %zu MiB",
                                         g_bytes_get_size(outcome->output) >> 20);
        return;
    case ENDING_UNSTARTED: {
        g_autofree char *text = text_without_colours(outcome->output);
        sample->reason = text_excerpt(text, QUOTE_WIDTH);
        return;
    }
    case ENDING_SIGNALED:
        sample->status = STATUS_CRASHED;
        sample->reason =
            g_strdup_printf("signal %d (%s)", outcome->code, g_strsignal(outcome->code));
        break;
    case ENDING_EXITED:
        reading = reading_new(outcome->output, rules);
        sample->raises_no_doubt = !reading_find(reading, DOUBTFUL_MEANINGS);
        assess_exit(sample, reading, rules);
        break;
    }
    if (rules->expect_failure && sample->status != STATUS_SKIPPED)
        expect_failure(sample, reading);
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
    if (worst && result->rules->lacks_input && status_is_failure(result->status)) {
        g_autofree char *reason = result->reason;
        result->reason =
            g_strconcat(reason, "; it may be waiting for input: " HOW_TO_GIVE_INPUT, NULL);
    }
}
