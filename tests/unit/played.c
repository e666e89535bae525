#include "played.h"

#include "assess/assess.h"
#include "base/each.h"
#include "execute/trace_reader.h"

#include <string.h>

Result *played_result(const char *build) {
    static int runs;
    g_autoptr(Run) run = run_new();
    run->id = g_strdup_printf("run-%d", ++runs);
    run->environment.model = g_strdup("Played");
    Result *result = result_new(run, "lesson");
    result->build_key = g_strdup(build);
    return result;
}

Sample *play(GPtrArray *samples, const char *output, const char *events) {
    Sample *sample = sample_new();
    sample->outcome.output = g_bytes_new_take(g_strdup(output), strlen(output));
    if (events) {
        FILE *stream = *events ? fmemopen((char *)events, strlen(events), "r") : NULL;
        sample->trace = trace_read(stream, &(bool){false});
        if (stream)
            fclose(stream);
    }
    g_autoptr(Rules) rules = rules_new();
    assess_sample(sample, rules);
    g_ptr_array_add(samples, sample);
    return sample;
}

Result *played_outputs(const char *build, const char *outputs) {
    Result *result = played_result(build);
    g_auto(GStrv) each = g_strsplit(outputs, "\f", -1);
    for (char **output = each; *output; output++)
        play(result->samples, *output, NULL)->status = STATUS_PASSED;
    return result;
}

Result *played_rounds(const char *build, const char *format, const char *runs) {
    static guint serial;
    Result *result = played_result(build);
    result->recipe = recipe_new();
    result->recipe->identity = g_strdup(build);
    g_auto(GStrv) each = g_strsplit(runs, "|", -1);
    for (char **run = each; *run; run++) {
        char *star = strchr(*run, '*');
        if (star)
            *star = '\0';
        for (int left = star ? star[1] - '0' : 1; left > 0; left--) {
            g_autofree char *own = g_strdup_printf("%u", 1000 + ++serial * 37 % 500);
            g_autoptr(GString) output = g_string_new(format);
            g_string_replace(output, "@", *run, 0);
            g_string_replace(output, "~", own, 0);
            bool traced = result->samples->len % 2;
            Sample *sample = play(result->samples, output->str, traced ? "" : NULL);
            sample->pinned = traced;
            sample->status = STATUS_PASSED;
        }
    }
    return result;
}

const Doubt *doubt_of(const Result *result, DoubtKind kind) {
    EACH (const Doubt, doubt, result->doubts)
        if (doubt->kind == kind)
            return doubt;
    return NULL;
}

Verdict judged(const Result *baseline, Result *tonight) {
    drift_judge(tonight, &(Precedent){.baseline = baseline});
    return tonight->verdict;
}
