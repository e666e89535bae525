/* The doubts that a passing lesson's printed lines raise. */
#ifndef GPUREC_ASSESS_LINE_DOUBTS_H
#define GPUREC_ASSESS_LINE_DOUBTS_H

#include "assess/phrases.h"
#include "model/result.h"

#define DOUBTFUL_MEANINGS (MEANING(DOUBT) | MEANING(NONFINITE) | MEANING(SKIP))

/* Adds to the doubts of a result that passed. Lines that differ only in numbers share one. */
void doubt_printed_lines(Result *result);

#endif
