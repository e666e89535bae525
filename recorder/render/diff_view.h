/* The part of an output diff that is worth showing, for the terminal, JSON and HTML alike. */
#ifndef GPUREC_RENDER_DIFF_VIEW_H
#define GPUREC_RENDER_DIFF_VIEW_H

#include "drift/text/output_diff.h"
#include "model/overview.h"

typedef struct {
    const DiffRow *row;
    guint skipped; /* rows between the one shown before and this one */
} ShownRow;

/* The values that were masked for one reason. */
typedef struct {
    const char *why;
    guint values;
    char *example;  /* "1.52 -> 1.49" */
    GString *lines; /* the first few: "3, 4, 9" */
    guint line_count, last_line;
} Masking;

typedef struct {
    GPtrArray *rows;  /* DiffRow: all of them */
    GArray *shown;    /* ShownRow */
    guint changed;    /* rows that differ */
    guint left_out;   /* rows that were wanted, but came after the limit */
    GArray *maskings; /* Masking */
} DiffView;

/* At most `limit` rows: the changed ones with their neighbours, or with `whole`, any. Where the
 * standing has no baseline, its output is set beside itself. The caller frees the view. */
DiffView *diff_view_new(const Standing *standing, bool whole, guint limit);
void diff_view_free(DiffView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiffView, diff_view_free)

/* "3 values on lines 2, 5: a time (1.52 -> 1.49)". The caller frees it. */
char *masking_text(const Masking *masking);

/* Appends one piece of a line. `span` is NULL for the text between spans. */
typedef void PieceWriter(GString *out, const char *text, const Span *span, const void *style);

/* Writes the line piece by piece. A very long one is shortened, and keeps its first change. */
void diff_side_write(GString *out, const DiffSide *side, PieceWriter *write, const void *style);

/* What the compiler said of a failed build and what the sanitizer found, cut to a readable
 * length; NULL where there is neither. The caller frees it. */
char *result_diagnostics(const Result *result);

#endif
