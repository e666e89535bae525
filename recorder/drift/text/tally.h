/* The figures of a change in text, whose values are its numbers, nan and inf included.
 *
 * Make a Tally for tonight's output, tell it of all that doesn't fit, and ask for its figures. That
 * last step reads both outputs through, so take it only for a change that is shown. A Tally holds
 * a reference to the output, and borrows the rest for the call. */
#ifndef GPUREC_DRIFT_TEXT_TALLY_H
#define GPUREC_DRIFT_TEXT_TALLY_H

#include "drift/text/template.h"

typedef struct Tally Tally;

/* A token of tonight's output: the offset of its line, and its index there. */
typedef struct {
    guint at, token;
} Spot;

Tally *tally_new(GBytes *output);
void tally_free(Tally *tally);

/* Two tokens that differ. Either may be NULL, or no number. */
void tally_pair(Tally *tally, const Token *old, const Token *new, Spot spot);

/* For these, `at` is where tonight's line starts, or would have. */
void tally_new_line(Tally *tally, const Line *line, guint at);
void tally_lost_line(Tally *tally, const Line *line, guint at);
/* Lines whose tokens don't pair up by position. */
void tally_uneven(Tally *tally, LineTemplate *before, const Line *after, guint at,
                  const Allowance *allowance);

/* The caller frees them. */
Figures *tally_figures(const Tally *tally, const Template *template);

#endif
