/* Two results' outputs side by side, with what changed and what was masked marked in them. */
#ifndef GPUREC_DRIFT_TEXT_OUTPUT_DIFF_H
#define GPUREC_DRIFT_TEXT_OUTPUT_DIFF_H

#include "model/result.h"

typedef struct {
    guint start, end; /* bytes of the line's text */
    const char *mask; /* why a difference here is no drift ("a time"); NULL for a changed word */
} Span;

typedef struct {
    guint number;  /* from 1; 0 where the row has no line on this side */
    char *text;    /* printable, without its newline; NULL where `number` is 0 */
    GArray *spans; /* Span: in order and apart */
} DiffSide;

typedef enum {
    ROW_SAME, /* apart from masked spans; a line that comes and goes has one side only */
    ROW_CHANGED,
    ROW_LOST,
    ROW_EXTRA,
} RowKind;

typedef struct {
    RowKind kind;
    DiffSide before, after;
} DiffRow;

/* A DiffRow for every line, with the masks that `before`'s repeats teach. Where a result ran
 * nothing, its side is empty. The caller frees the array. */
GPtrArray *output_diff(const Result *before, const Result *after);

#endif
