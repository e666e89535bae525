/* A mismatch: how one output fails to fit a template, summed up for judge_output.c.
 *
 * Call mismatch_find for each run. What it returns needs neither the template nor the output to
 * last, and is small whatever their size. */
#ifndef GPUREC_DRIFT_TEXT_MISMATCH_H
#define GPUREC_DRIFT_TEXT_MISMATCH_H

#include "drift/text/template.h"

typedef struct {
    guint lines;             /* that differ */
    GPtrArray *descriptions; /* char *, of the first few: "line 4: unwritten 208 -> 0" */
    Bitset *values;          /* the indexes of the template's fields that have another value */
    bool reworded;           /* more than numbers differ */
    bool substantial;        /* more than the last digits of fractions differ */
    bool nonfinite;          /* a new nan or inf */
    bool reordered;          /* the same lines, of formats that repeat, in another order */
} Mismatch;

/* NULL where the output fits. At most `described` lines are described. The caller frees it. */
Mismatch *mismatch_find(const Template *template, GBytes *output, guint described);
void mismatch_free(Mismatch *mismatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mismatch, mismatch_free)

/* The line as a finding quotes it. The caller frees it. */
char *line_quote(const Line *line);

#endif
