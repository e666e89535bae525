/* Drift in what a lesson prints: its plain runs and its pinned ones, weighed together. */
#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "drift/text/ambient.h"
#include "drift/text/weighing.h"

static void add_finding(const ResultPair *pair, const Weighing *weighing, const char *text,
                        bool with_runs) {
    g_autofree char *runs =
        with_runs && weighing->differing < weighing->repeats
            ? g_strdup_printf(" (in %u of %u runs)", weighing->differing, weighing->repeats)
            : g_strdup("");
    Finding *finding = findings_add(pair->findings, KIND_OUTPUT, weighing->level, "%s%s%s",
                                    weighing->runs == RUNS_PINNED ? PINNED_PREFIX : "", text, runs);
    finding->size = weighing->size;
    finding->values = figures_copy(weighing->figures);
}

/* Each finding has the size and the figures of the whole output, so none can understate them. */
static void report(const ResultPair *pair, const Weighing *weighing) {
    const Mismatch *shown = weighing->shown;
    if (!shown)
        return;
    if (shown->reordered) {
        g_autofree char *text = g_strdup_printf("%u lines came in another order", shown->lines);
        add_finding(pair, weighing, text, true);
        return;
    }
    EACH (const char, description, shown->descriptions)
        add_finding(pair, weighing, description, true);
    guint more = shown->lines - shown->descriptions->len;
    g_autofree char *text = g_strdup_printf("and %u more line%s", more, text_plural(more));
    if (more)
        add_finding(pair, weighing, text, false);
}

/* Whether the pinned runs show more than the plain ones do. */
static bool outweighs(const Weighing *pinned, const Weighing *plain) {
    if (pinned->level != plain->level)
        return pinned->level > plain->level;
    return pinned->level > LEVEL_NOTE && size_weight(pinned->size) > size_weight(plain->size);
}

static char *hash_of_output(const Sample *sample) {
    return sample->output_sha256
               ? g_strdup(sample->output_sha256)
               : g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sample->outcome.output);
}

static bool printed_the_same(const Sample *sample, const Result *other) {
    g_autofree char *hash = hash_of_output(sample);
    EACH (const Sample, twin, other->samples) {
        g_autofree char *its = hash_of_output(twin);
        if (g_str_equal(hash, its))
            return true;
    }
    return false;
}

/* A baseline file has only the hashes of a very long output, and they can't tell a date or a time
 * from a result. So it takes an edit, and repeats that were all alike, to call a change drift. */
static void judge_by_hashes(const ResultPair *pair) {
    const Result *baseline = pair->baseline, *tonight = pair->tonight;
    bool same = true, steady = true;
    EACH (const Sample, sample, tonight->samples)
        same &= printed_the_same(sample, baseline);
    EACH (const Sample, sample, baseline->samples)
        steady &= !g_strcmp0(sample->output_sha256, result_shown_sample(baseline)->output_sha256);
    if (same)
        return;
    const char *why = "the baseline file has only a hash of so long an output";
    bool drifts = steady && g_strcmp0(baseline->recipe->identity, tonight->recipe->identity);
    findings_add(pair->findings, KIND_OUTPUT, drifts ? LEVEL_DRIFT : LEVEL_UNSURE, "%s: %s",
                 drifts ? "it changed, and no lines can be shown" : "it is not compared", why);
    if (!drifts)
        doubt_edit(pair, "output", "%s", why);
}

void judge_output(const ResultPair *pair) {
    if (result_lacks_output(pair->baseline) || result_lacks_output(pair->tonight)) {
        judge_by_hashes(pair);
        return;
    }
    g_autoptr(OddRuns) odd = odd_runs_find(pair->baseline, pair->tonight->rules);
    g_auto(Weighing) plain = weigh_plain_runs(pair, odd);
    g_auto(Weighing) pinned = weigh_pinned_runs(pair, odd, &plain);
    if (outweighs(&pinned, &plain))
        report(pair, &pinned);
    report(pair, &plain);
    const char *uncompared = pinned.uncompared ? pinned.uncompared : plain.uncompared;
    if (uncompared && MAX(plain.level, pinned.level) < LEVEL_DRIFT)
        doubt_edit(pair, "output", "its last values vary from run to run: \"%s\"", uncompared);
}

bool drift_output_is_steady(const Result *result) {
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_ptr_array_add(first, result_shown_sample(result)->outcome.output);
    g_autoptr(Template) template = template_learn_texts(first, result->rules);
    EACH (const Sample, sample, result->samples) {
        g_autoptr(Mismatch) mismatch = mismatch_find(template, sample->outcome.output, 0);
        if (mismatch)
            return false;
    }
    return true;
}

char *drift_steady_text(const char *text, size_t length, const GPtrArray *ignore) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, length);
    g_autoptr(Line) line = line_new(bytes, 0, (guint)length, ignore);
    const char *blanked = ambient_blanked(line);
    return blanked ? g_strdup(blanked) : line_text_slice(&line->text, 0, line->text.length);
}
