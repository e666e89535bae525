/* What `gpurec bisect` found. Structs own their fields. */
#ifndef GPUREC_MODEL_BISECTION_H
#define GPUREC_MODEL_BISECTION_H

#include "model/result.h"

typedef enum { COMMIT_GOOD, COMMIT_BAD, COMMIT_SKIPPED } Judgement;

typedef struct {
    char *commit, *subject;
    Judgement judgement;
    char *reason; /* what is wrong with it, or why it says nothing; NULL for a good one */
} Tried;

typedef struct {
    GPtrArray *tried;   /* Tried, in order; the good end first, and the bad one second */
    const Tried *first; /* among them, the first that is known to be bad */
    GPtrArray *unknown; /* Tried, borrowed: skipped just before it, so the cause may lie there */
} Bisection;

#endif
