/* The doubts that a passing lesson's printed lines raise. */
#ifndef GPUREC_ASSESS_LINE_DOUBTS_H
#define GPUREC_ASSESS_LINE_DOUBTS_H

#include "assess/phrases.h"
#include "model/result.h"

#define DOUBTFUL_MEANINGS (MEANING(DOUBT) | MEANING(NONFINITE) | MEANING(SKIP))

/* A copy of the line, less what may differ on another night. `ignore` holds Patterns. */
typedef char *SteadyText(const char *line, size_t length, const GPtrArray *ignore);

/* Adds to the doubts of a result that passed. Lines that differ only in numbers, or in what
 * `steady_text` leaves out, share one. */
void doubt_printed_lines(Result *result, SteadyText *steady_text);

#endif
