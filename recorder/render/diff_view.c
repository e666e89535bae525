#include "render/diff_view.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

enum {
    CONTEXT_ROWS = 2,
    LINES_LISTED = 6,
    PIECE_BYTES = 400,
    SPANS_SHOWN = 100,
    EXAMPLE_WIDTH = 24,
    DIAGNOSTIC_BYTES = 6000,
};

static void masking_clear(void *data) {
    Masking *masking = data;
    g_free(masking->example);
    g_string_free(masking->lines, TRUE);
}

static char *first_masked(const DiffSide *side, const char *why) {
    for (Span span = {0}; diff_side_next_span(side, &span);)
        if (g_strcmp0(span.mask, why) == 0)
            return text_excerpt_part(side->text + span.start, span.end - span.start, EXAMPLE_WIDTH);
    return NULL;
}

static Masking *masking_for(GArray *maskings, const DiffRow *row, const char *why) {
    EACH_VALUE (Masking, masking, maskings)
        if (g_str_equal(masking->why, why))
            return masking;
    g_autofree char *before = first_masked(&row->before, why);
    g_autofree char *after = first_masked(&row->after, why);
    bool moved = before && after && !g_str_equal(before, after);
    Masking masking = {.why = why,
                       .example = moved ? g_strconcat(before, " -> ", after, NULL)
                                        : g_strdup(after ? after : before),
                       .lines = g_string_new(NULL)};
    g_array_append_val(maskings, masking);
    return &g_array_index(maskings, Masking, maskings->len - 1);
}

static void count_maskings(GArray *maskings, const DiffRow *row) {
    const DiffSide *side = row->after.number ? &row->after : &row->before;
    for (Span span = {0}; diff_side_next_span(side, &span);) {
        if (!span.mask)
            continue;
        Masking *masking = masking_for(maskings, row, span.mask);
        masking->values++;
        if (masking->last_line != side->number && ++masking->line_count <= LINES_LISTED)
            g_string_append_printf(masking->lines, "%s%u", masking->lines->len ? ", " : "",
                                   side->number);
        masking->last_line = side->number;
    }
}

bool diff_side_next_shown(const DiffSide *side, Span *span) {
    if (!diff_side_next_span(side, span))
        return false;
    for (Span next = *span; !span->mask && diff_side_next_span(side, &next); span->end = next.end)
        if (next.mask || span->end + strspn(side->text + span->end, " \t") < next.start)
            break;
    return true;
}

static bool is_near_change(const Diff *diff, guint index) {
    return bitset_count(diff->changed, index - MIN(index, CONTEXT_ROWS),
                        MIN(index + CONTEXT_ROWS + 1, diff->rows));
}

typedef struct {
    DiffView *view;
    bool whole;
    guint room; /* for more rows */
    RowWriter *write;
    void *out;
    guint index, skipped;
} Showing;

static void show_row(const DiffRow *row, void *data) {
    Showing *showing = data;
    DiffView *view = showing->view;
    count_maskings(view->maskings, row);
    if (!showing->whole && !is_near_change(view->diff, showing->index)) {
        showing->skipped++;
    } else if (showing->room) {
        showing->write(row, showing->skipped, showing->out);
        showing->room--;
        showing->skipped = 0;
    } else {
        view->left_out++;
    }
    showing->index++;
}

void diff_view_show(DiffView *view, bool whole, guint limit, RowWriter *write, void *out) {
    Showing showing = {view, whole, limit, write, out, 0, 0};
    view->diff->visit_rows(view->diff, show_row, &showing);
    view->unchanged_end = showing.skipped;
}

DiffView *diff_view_new(const Standing *standing) {
    Result *before = standing->baseline ? standing->baseline : standing->result;
    const DiffMaker *maker = &standing->diff_maker;
    DiffView *view = g_new(DiffView, 1);
    *view = (DiffView){.diff = maker->make(maker->source, before, standing->result),
                       .maskings = g_array_new(FALSE, FALSE, sizeof(Masking))};
    g_array_set_clear_func(view->maskings, masking_clear);
    return view;
}

void diff_view_free(DiffView *view) {
    g_array_unref(view->maskings);
    diff_free(view->diff);
    g_free(view);
}

char *masking_text(const Masking *masking) {
    return g_strdup_printf("%u value%s on line%s %s%s: %s (%s)", masking->values,
                           text_plural(masking->values), text_plural(masking->line_count),
                           masking->lines->str, masking->line_count > LINES_LISTED ? ", ..." : "",
                           masking->why, masking->example);
}

char *shortened(const char *text, size_t size, size_t limit) {
    if (size <= limit)
        return g_strndup(text, size);
    const char *head_end = g_utf8_find_prev_char(text, text + limit / 2);
    const char *tail = g_utf8_find_prev_char(text, text + size - limit / 2);
    return g_strdup_printf("%.*s [...] %.*s", (int)(head_end - text), text,
                           (int)(text + size - tail), tail);
}

static void write_piece(GString *out, const char *text, size_t size, const Span *span,
                        PieceWriter *write, const void *style) {
    g_autofree char *piece = shortened(text, size, PIECE_BYTES);
    if (size)
        write(out, piece, span, style);
}

/* Masked spans at the start give way, where there are more spans than are shown. */
static guint count_spans_to_skip(const DiffSide *side) {
    guint count = 0, masked = 0;
    for (Span span = {0}; diff_side_next_shown(side, &span); count++)
        masked += span.mask && masked == count;
    return MIN(masked, count - MIN(count, SPANS_SHOWN));
}

void diff_side_write(GString *out, const DiffSide *side, PieceWriter *write, const void *style) {
    guint first = count_spans_to_skip(side), at = 0;
    Span span = {0};
    for (guint i = 0; i < first + SPANS_SHOWN && diff_side_next_shown(side, &span); i++) {
        if (i < first)
            continue;
        write_piece(out, side->text + at, span.start - at, NULL, write, style);
        write_piece(out, side->text + span.start, span.end - span.start, &span, write, style);
        at = span.end;
    }
    write_piece(out, side->text + at, side->length - at, NULL, write, style);
}

char *result_diagnostics(const Result *result) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (result->status == STATUS_BUILD_FAILED && result->build && result->build->log)
        g_string_append(text, result->build->log);
    EACH (const Inspection, inspection, result->inspections)
        if (inspection->findings > 0 && inspection->report)
            g_string_append_printf(text, "%s:\n%s\n", inspection->tool, inspection->report);
    return text->len ? g_strchomp(shortened(text->str, text->len, DIAGNOSTIC_BYTES)) : NULL;
}
