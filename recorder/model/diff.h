/* Two results' outputs side by side, with what changed and what was masked marked in them.
 *
 * An output may have millions of lines, so a diff is no list of rows but a source of them. The
 * rules make it (a DiffMaker), and a renderer reads it:
 *
 *     g_autoptr(Diff) diff = maker.make(maker.source, before, after);
 *     diff->visit_rows(diff, write_row, stream);
 */
#ifndef GPUREC_MODEL_DIFF_H
#define GPUREC_MODEL_DIFF_H

#include "base/bitset.h"
#include "model/result.h"

typedef struct {
    guint start, end; /* bytes of the line's text */
    const char *mask; /* why a difference here is no drift ("a time"); NULL for a changed word */
} Span;

enum { MOST_MASK_REASONS = 16 };

/* One line. It owns its text and marks. */
typedef struct {
    guint number; /* from 1; 0 where the row has no line on this side */
    char *text;   /* printable, without its newline; NULL where `number` is 0 */
    guint length;

    /* Its spans, at one byte for each byte of text. Use the functions below. */
    guint8 *marks;
    const char *masks[MOST_MASK_REASONS];
    guint mask_count;
} DiffSide;

void diff_side_clear(DiffSide *side);

/* Spans come in any order, and don't overlap. The mask is a string that is never freed. */
void diff_side_add_span(DiffSide *side, Span span);

/* Moves `span`, which starts as {0}, to the next one. Returns false after the last. */
bool diff_side_next_span(const DiffSide *side, Span *span);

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

/* The row lasts only for the call. */
typedef void RowVisitor(const DiffRow *row, void *data);

typedef struct Diff Diff;
struct Diff {
    guint rows, changed_rows;
    Bitset *changed; /* the indexes of the rows that are not ROW_SAME */

    /* Makes each row in turn. */
    void (*visit_rows)(const Diff *diff, RowVisitor *visit, void *data);
    void (*free)(Diff *diff);
};

void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* `source` is where the maker finds the outputs that are stored apart from the results. */
typedef struct {
    Diff *(*make)(void *source, Result *before, Result *after);
    void *source;
} DiffMaker;

#endif
