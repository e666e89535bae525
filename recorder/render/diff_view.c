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
    EACH_VALUE (const Span, span, side->spans)
        if (g_strcmp0(span->mask, why) == 0) {
            g_autofree char *text = g_strndup(side->text + span->start, span->end - span->start);
            return text_excerpt(text, EXAMPLE_WIDTH);
        }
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
    EACH_VALUE (const Span, span, side->spans) {
        if (!span->mask)
            continue;
        Masking *masking = masking_for(maskings, row, span->mask);
        masking->values++;
        if (masking->last_line != side->number && ++masking->line_count <= LINES_LISTED)
            g_string_append_printf(masking->lines, "%s%u", masking->lines->len ? ", " : "",
                                   side->number);
        masking->last_line = side->number;
    }
}

/* Changed words with only space between them read better as one stretch. */
static void join_changes(const DiffSide *side) {
    guint kept = 0;
    EACH_VALUE (const Span, span, side->spans) {
        Span *last = kept ? &g_array_index(side->spans, Span, kept - 1) : NULL;
        if (last && !last->mask && !span->mask &&
            last->end + strspn(side->text + last->end, " \t") >= span->start)
            last->end = span->end;
        else
            g_array_index(side->spans, Span, kept++) = *span;
    }
    g_array_set_size(side->spans, kept);
}

static bool is_near_change(const GPtrArray *rows, guint at) {
    for (guint i = at - MIN(at, CONTEXT_ROWS); i <= at + CONTEXT_ROWS && i < rows->len; i++)
        if (((DiffRow *)rows->pdata[i])->kind != ROW_SAME)
            return true;
    return false;
}

DiffView *diff_view_new(const Standing *standing, bool whole, guint limit) {
    const Result *before = standing->baseline ? standing->baseline : standing->result;
    DiffView *view = g_new(DiffView, 1);
    *view = (DiffView){.rows = output_diff(before, standing->result),
                       .shown = g_array_new(FALSE, FALSE, sizeof(ShownRow)),
                       .maskings = g_array_new(FALSE, FALSE, sizeof(Masking))};
    g_array_set_clear_func(view->maskings, masking_clear);
    for (guint i = 0, next = 0; i < view->rows->len; i++) {
        const DiffRow *row = view->rows->pdata[i];
        view->changed += row->kind != ROW_SAME;
        count_maskings(view->maskings, row);
        join_changes(&row->before);
        join_changes(&row->after);
        if (!whole && !is_near_change(view->rows, i))
            continue;
        if (view->shown->len < limit)
            g_array_append_vals(view->shown, &(ShownRow){row, i - next}, 1);
        else
            view->left_out++;
        next = i + 1;
    }
    return view;
}

void diff_view_free(DiffView *view) {
    g_array_unref(view->shown);
    g_array_unref(view->maskings);
    g_ptr_array_unref(view->rows);
    g_free(view);
}

char *masking_text(const Masking *masking) {
    return g_strdup_printf("%u value%s on line%s %s%s: %s (%s)", masking->values,
                           text_plural(masking->values), text_plural(masking->line_count),
                           masking->lines->str, masking->line_count > LINES_LISTED ? ", ..." : "",
                           masking->why, masking->example);
}

/* The text, less its middle where it is longer than `limit` bytes. */
static char *shortened(const char *text, size_t size, size_t limit) {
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

void diff_side_write(GString *out, const DiffSide *side, PieceWriter *write, const void *style) {
    guint count = side->spans->len, first = 0, at = 0;
    while (count - first > SPANS_SHOWN && g_array_index(side->spans, Span, first).mask)
        first++;
    for (guint i = first; i < MIN(count, first + SPANS_SHOWN); i++) {
        const Span *span = &g_array_index(side->spans, Span, i);
        write_piece(out, side->text + at, span->start - at, NULL, write, style);
        write_piece(out, side->text + span->start, span->end - span->start, span, write, style);
        at = span->end;
    }
    write_piece(out, side->text + at, strlen(side->text + at), NULL, write, style);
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
