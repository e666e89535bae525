/* A mismatch: how one output fails to fit a template, summed up for weighing.c.
 *
 * Call mismatch_find for each run. What it returns doesn't need the template to last, holds a
 * reference to the output, and takes three bits for each of the template's tokens. */
#ifndef GPUREC_DRIFT_TEXT_MISMATCH_H
#define GPUREC_DRIFT_TEXT_MISMATCH_H

#include "drift/text/tally.h"

/* A stray whose value rose from each of the baseline's runs to the next. */
typedef struct {
    guint field;
    double value;
} Rising;

typedef struct {
    guint lines;             /* that differ */
    GPtrArray *descriptions; /* char *, of a few, the large first: "line 4: unwritten 208 -> 0" */
    Size size;               /* of all that differs */
    Tally *tally;

    /* Fractions that varied in the baseline and have left their bounds, by their fields' indexes.
     */
    Bitset *strays, *far;
    GArray *rising; /* Rising: the first few */
    bool unseeded;  /* one of them varied whatever the seeds were */

    bool departs;   /* something else differs, which the rest describes */
    Bitset *values; /* the indexes of the template's fields that have another value */
    guint64
        signature;    /* a hash of what it has in their place, and of the lines that are reshaped */
    bool reworded;    /* more than numbers differ */
    bool verbal;      /* and more than marks and lengths do, as they would in a picture */
    bool reshaped;    /* words or lines came or went, so `values` doesn't show all that differs */
    bool substantial; /* more than the last digits of fractions differ */
    bool precise;     /* so many digits differ that they can't have been steady by chance */
    bool timelike;    /* some number that differs has a label like that of a time */
    bool factual;     /* more than suspected measurements differ */
    bool nonfinite;   /* a new nan or inf */
    bool reordered;   /* the same lines, of formats that repeat, in another order */
} Mismatch;

/* NULL where the output fits. At most `described` lines are described. The caller frees it. */
Mismatch *mismatch_find(const Template *template, GBytes *output, guint described);
void mismatch_free(Mismatch *mismatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mismatch, mismatch_free)

/* The line as a finding quotes it. The caller frees it. */
char *line_quote(const Line *line);

#endif
