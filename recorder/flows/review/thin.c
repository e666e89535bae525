#include "flows/review/thin.h"

#include "base/each.h"
#include "drift/text/output_diff.h"

#include <string.h>

typedef struct {
    guint masked, numbers; /* spans that were left out, and digits outside them */
} Tally;

static void tally_row(const DiffRow *row, void *data) {
    Tally *tally = data;
    const DiffSide *side = &row->after;
    Span span = {0};
    for (guint at = 0; side->number && at < side->length; at = span.end) {
        bool more = diff_side_next_span(side, &span);
        for (guint end = more ? span.start : side->length; at < end; at++)
            tally->numbers += g_ascii_isdigit(side->text[at]);
        if (!more)
            break;
        tally->masked++;
    }
}

static bool masks_every_number(Store *store, const Result *result) {
    g_autoptr(Result) baseline = NULL;
    if (result_shown_sample(result)->output_sha256 || !result->baseline_run ||
        !store_result(store, result->baseline_run, result->lesson_id, &baseline, NULL) ||
        !baseline || !baseline->samples->len || !store_load_outputs(store, baseline, NULL))
        return false;
    g_autoptr(Diff) diff = output_diff(baseline, result);
    Tally tally = {0};
    diff->visit_rows(diff, tally_row, &tally);
    return tally.masked && !tally.numbers;
}

static bool has_data(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (sample->files->len || (trace_is_whole(sample->trace) &&
                                   sample->trace->copies->len + sample->trace->memory->len))
            return true;
    return false;
}

static const char *gap_in(Store *store, const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_RESULT && (strstr(finding->summary, "not compared") ||
                                             g_str_has_prefix(finding->summary, "only a summary")))
            return finding->summary;
    bool traced = false;
    EACH (const Sample, sample, result->samples)
        traced |= trace_is_whole(sample->trace);
    if (!traced)
        return "it was not traced, so only its output was compared, and not what its kernels computed";
    const Sample *shown = result_shown_sample(result);
    if (has_data(result))
        return NULL;
    if (!shown->output_sha256 && !g_bytes_get_size(shown->outcome.output))
        return "it prints nothing, and no result or file of it was seen";
    return masks_every_number(store, result)
               ? "every number that it prints is masked or within its tolerance, and no result or file of it was seen"
               : NULL;
}

void standing_find_thin(Store *store, Standing *standing) {
    if (standing->state == STATE_SAME && !standing_is_doubted(standing) &&
        result_shown_sample(standing->result))
        standing->thin = g_strdup(gap_in(store, standing->result));
}
