/* The input is several runs' outputs, with \f between them; the last is tonight's. */
#include "../unit/played.h"

#include "base/each.h"
#include "drift/text/output_diff.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_spans(const DiffSide *side) {
    guint end = 0;
    EACH_VALUE (Span, span, side->spans) {
        g_assert_true(end <= span->start && span->start < span->end &&
                      span->end <= strlen(side->text));
        g_assert_true(g_utf8_validate(side->text + span->start, span->end - span->start, NULL));
        end = span->end;
    }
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
    g_autoptr(GPtrArray) rows = output_diff(baseline, tonight);
    EACH (const DiffRow, row, rows) {
        check_spans(&row->before);
        check_spans(&row->after);
    }
    return 0;
}
