/* The input is several runs' outputs, with \f between them; the last is tonight's. */
#include "../unit/played.h"

#include "drift/text/output_diff.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_spans(const DiffSide *side) {
    g_assert_cmpuint(side->length, ==, side->text ? strlen(side->text) : 0);
    for (Span span = {0}; diff_side_next_span(side, &span);) {
        g_assert_true(span.start < span.end && span.end <= side->length);
        g_assert_true(g_utf8_validate(side->text + span.start, span.end - span.start, NULL));
    }
}

static void check_row(const DiffRow *row, G_GNUC_UNUSED void *data) {
    check_spans(&row->before);
    check_spans(&row->after);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    char *last = text ? strrchr(text, '\f') : NULL;
    if (!last || last == text)
        return 0;
    *last = '\0';
    g_autoptr(Result) baseline = played_outputs("a", text);
    g_autoptr(Result) tonight = played_outputs("a", last + 1);
    g_autoptr(Result) again = played_outputs("a", text);
    judged(baseline, tonight);
    drift_summarize_times(tonight);
    g_assert_cmpint(judged(baseline, again), !=, VERDICT_DRIFT);
    g_autoptr(Diff) diff = output_diff(baseline, tonight);
    diff->visit_rows(diff, check_row, NULL);
    return 0;
}
