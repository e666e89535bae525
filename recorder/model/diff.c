#include "model/diff.h"

#include <string.h>

/* A mark is 0 outside spans, else 1 + the index of the mask, with this added where one starts. */
enum { STARTS_SPAN = 0x80 };

void diff_side_clear(DiffSide *side) {
    g_free(side->text);
    g_free(side->marks);
}

static guint8 mark_of(DiffSide *side, const char *mask) {
    for (guint i = 0; i < side->mask_count; i++)
        if (side->masks[i] == mask)
            return (guint8)(i + 1);
    g_assert(side->mask_count < MOST_MASK_REASONS);
    side->masks[side->mask_count++] = mask;
    return (guint8)side->mask_count;
}

void diff_side_add_span(DiffSide *side, Span span) {
    if (!side->marks)
        side->marks = g_malloc0(side->length + 1);
    memset(side->marks + span.start, mark_of(side, span.mask), span.end - span.start);
    side->marks[span.start] |= STARTS_SPAN;
}

bool diff_side_next_span(const DiffSide *side, Span *span) {
    guint start = side->marks ? span->end : side->length;
    while (start < side->length && !side->marks[start])
        start++;
    if (start == side->length)
        return false;
    guint mark = side->marks[start] - STARTS_SPAN, end = start + 1;
    while (side->marks[end] == mark)
        end++;
    *span = (Span){start, end, side->masks[mark - 1]};
    return true;
}

void diff_free(Diff *diff) {
    diff->free(diff);
}
