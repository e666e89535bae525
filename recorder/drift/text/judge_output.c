/* Drift in what a lesson prints: how much it weighs that its runs don't fit the baseline. */
#include "base/each.h"
#include "base/text.h"
#include "drift/rules.h"
#include "drift/text/mismatch.h"
#include "drift/values/slots.h"

static bool all_changed(const GPtrArray *mismatches, guint value) {
    EACH (const Mismatch, mismatch, mismatches)
        if (!mismatch->reworded && !bitset_has(mismatch->values, value))
            return false;
    return true;
}

/* Whether every repeat differs in the same place, which chance doesn't bring about. */
static bool differ_alike(const GPtrArray *mismatches) {
    const Bitset *values = ((const Mismatch *)mismatches->pdata[0])->values;
    for (guint at = 0; (at = bitset_next(values, at)) < values->size; at++)
        if (all_changed(mismatches, at))
            return true;
    EACH (const Mismatch, mismatch, mismatches)
        if (!mismatch->reworded)
            return false;
    return true;
}

static void report(const ResultPair *pair, const Mismatch *mismatch, Level level,
                   const char *suffix) {
    if (mismatch->reordered) {
        findings_add(pair->findings, KIND_OUTPUT, level, "%u lines came in another order%s",
                     mismatch->lines, suffix);
        return;
    }
    EACH (const char, description, mismatch->descriptions)
        findings_add(pair->findings, KIND_OUTPUT, level, "%s%s", description, suffix);
    guint more = mismatch->lines - mismatch->descriptions->len;
    if (more)
        findings_add(pair->findings, KIND_OUTPUT, level, "and %u more line%s", more,
                     text_plural(more));
}

static bool was_printed(const Result *baseline, const Sample *sample) {
    EACH (const Sample, known, baseline->samples)
        if (!known->trace && g_bytes_equal(known->outcome.output, sample->outcome.output))
            return true;
    return false;
}

static bool old_build_differs(const ResultPair *pair, const Template *template) {
    if (!pair->duel)
        return false;
    EACH (const Sample, sample, pair->duel->duel_old) {
        if (sample->output_cut)
            continue;
        g_autoptr(Mismatch) mismatch = mismatch_find(template, sample->outcome.output, 0);
        if (mismatch)
            return true;
    }
    return false;
}

static int gravity(const Mismatch *mismatch) {
    return mismatch->nonfinite   ? 4
           : mismatch->reordered ? 0
                                 : 1 + mismatch->substantial + mismatch->reworded;
}

static const Mismatch *gravest(const GPtrArray *mismatches) {
    const Mismatch *found = mismatches->pdata[0];
    EACH (const Mismatch, mismatch, mismatches)
        if (gravity(mismatch) > gravity(found))
            found = mismatch;
    return found;
}

/* Whether chance explains a mismatch: the order of a sum, or data that is known to vary. */
static bool is_natural(const Mismatch *mismatch, const Result *baseline) {
    return !mismatch->substantial || (!mismatch->reworded && results_vary(baseline));
}

/* `always`: no repeat fits. */
static Level level_of(const ResultPair *pair, const Template *template, const GPtrArray *mismatches,
                      bool always) {
    const Mismatch *shown = gravest(mismatches);
    const Trace *trace = result_trace(pair->baseline);
    if (shown->reordered && !pair->rebuilt)
        return always && !(trace && trace->kernels->len) ? LEVEL_UNSURE : LEVEL_NOTE;
    if (always && differ_alike(mismatches))
        return LEVEL_DRIFT;
    if (!pair->rebuilt && is_natural(shown, pair->baseline))
        return LEVEL_NOTE;
    return shown->nonfinite ? LEVEL_DRIFT
                            : level_of_wavering(pair, old_build_differs(pair, template));
}

void judge_output(const ResultPair *pair) {
    g_autoptr(Template) template = NULL;
    g_autoptr(GPtrArray) mismatches = g_ptr_array_new_with_free_func((GDestroyNotify)mismatch_free);
    guint repeats = 0;
    EACH (const Sample, sample, pair->tonight->samples) {
        if (sample->trace || !sample_is_typical(pair->tonight, sample))
            continue;
        repeats++;
        if (was_printed(pair->baseline, sample))
            continue;
        if (!template)
            template = template_learn(pair->baseline, pair->tonight);
        Mismatch *mismatch =
            mismatch_find(template, sample->outcome.output, MOST_FINDINGS_OF_A_KIND);
        if (mismatch)
            g_ptr_array_add(mismatches, mismatch);
    }
    if (!mismatches->len)
        return;
    bool always = mismatches->len == repeats;
    g_autofree char *suffix =
        always ? g_strdup("") : g_strdup_printf(" (in %u of %u runs)", mismatches->len, repeats);
    report(pair, gravest(mismatches), level_of(pair, template, mismatches, always), suffix);
}

void note_nonfinite(Result *result) {
    const Sample *sample = result_shown_sample(result);
    if (!sample || result->status != STATUS_PASSED)
        return;
    g_autoptr(LineCache) cache = line_cache_new(result->rules->ignore);
    g_autoptr(Output) output = output_new(sample->outcome.output, cache);
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        if (!line_has_nonfinite(line))
            continue;
        g_autofree char *text = line_quote(line);
        findings_add(result->findings, KIND_OUTPUT, LEVEL_NOTE,
                     "line %u holds nan or inf, which later nights will take as right: %s",
                     output_line_number(output, at), text);
        return;
    }
}
