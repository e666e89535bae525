/* Aligning two sequences, of lines or of tokens: Myers's algorithm, with a cap on its cost. The
 * caller says which items fit each other, and gets the stretches that do. */
#ifndef GPUREC_DRIFT_TEXT_ALIGN_H
#define GPUREC_DRIFT_TEXT_ALIGN_H

#include <glib.h>
#include <stdbool.h>

typedef bool (*AlignFits)(guint before, guint after, const void *context);

/* `length` successive items on each side that are partners. */
typedef struct {
    guint before, after, length;
} Match;

/* The Matches in ascending order; the last one, which may be empty, ends where both sides do. As
 * many items are paired as can be, unless over 1,000 differ or the search grows costly: then only
 * the common start and end are. The caller frees the array. */
GArray *align(guint befores, guint afters, AlignFits fits, const void *context);

#endif
