/* The part of an output diff that is worth showing, for the terminal, JSON and HTML alike.
 *
 * Make a view, call diff_view_show once, and then read what it left out and what was masked. */
#ifndef GPUREC_RENDER_DIFF_VIEW_H
#define GPUREC_RENDER_DIFF_VIEW_H

#include "model/overview.h"

/* The values that were masked for one reason. */
typedef struct {
    const char *why;
    guint values;
    char *example;  /* "1.52 -> 1.49" */
    GString *lines; /* the first few: "3, 4, 9" */
    guint line_count, last_line;
} Masking;

typedef struct {
    Diff *diff;
    guint left_out;      /* rows that were wanted, but came after the limit */
    guint unchanged_end; /* rows after the last one shown that were not wanted */
    GArray *maskings;    /* Masking */
} DiffView;

/* Where the standing has no baseline, its output is set beside itself. The caller frees the view.
 */
DiffView *diff_view_new(const Standing *standing);
void diff_view_free(DiffView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiffView, diff_view_free)

/* `skipped` counts the rows between the one shown before and this one. */
typedef void RowWriter(const DiffRow *row, guint skipped, void *out);

/* Writes at most `limit` rows: the changed ones with their neighbours, or with `whole`, any. */
void diff_view_show(DiffView *view, bool whole, guint limit, RowWriter *write, void *out);

/* As diff_side_next_span, but changed words with only space between them make one span. */
bool diff_side_next_shown(const DiffSide *side, Span *span);

/* "3 values on lines 2, 5: a time (1.52 -> 1.49)". The caller frees it. */
char *masking_text(const Masking *masking);

/* Appends one piece of a line. `span` is NULL for the text between spans. */
typedef void PieceWriter(GString *out, const char *text, const Span *span, const void *style);

/* Writes the line piece by piece. A very long one is shortened, and keeps its first change. */
void diff_side_write(GString *out, const DiffSide *side, PieceWriter *write, const void *style);

/* The text, less its middle where it is longer than `limit` bytes. The caller frees it. */
char *shortened(const char *text, size_t size, size_t limit);

/* What the compiler said of a failed build and what the sanitizer found, cut to a readable
 * length; NULL where there is neither. The caller frees it. */
char *result_diagnostics(const Result *result);

#endif
