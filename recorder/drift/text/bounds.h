/* Bounds on the fractions that varied between a baseline's runs: a loss near 2.34 may not be 9.87.
 * One that has left its bounds is a stray.
 *
 * Open a fixed line, fill in a Bounds, and ask about the line that stands in its place tonight.
 * Nothing is kept: a range is read from the baseline's runs each time. A Bounds borrows all. */
#ifndef GPUREC_DRIFT_TEXT_BOUNDS_H
#define GPUREC_DRIFT_TEXT_BOUNDS_H

#include "drift/text/template.h"

typedef struct {
    const Template *template;
    guint index;        /* among its fixed lines */
    LineTemplate *line; /* that one, open */
} Bounds;

typedef enum {
    REACH_WITHIN, /* or it has no bounds */
    REACH_BEYOND,
    REACH_FAR, /* further than another machine would take a time that has no label */
} Reach;

Reach bounds_reach(const Bounds *bounds, const Line *tonight, guint token);
/* Whether all the line's tokens are within. */
bool bounds_hold(const Bounds *bounds, const Line *tonight);

/* Whether a stray rose from each of the baseline's runs to the next, as a counter does. */
bool bounds_rose(const Bounds *bounds, guint token);
/* Whether it had one value in all the traced runs, which are those that get pinned. */
bool bounds_steady_when_traced(const Bounds *bounds, guint token);

#endif
