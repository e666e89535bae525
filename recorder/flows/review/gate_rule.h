/* The gate's rule for one lesson on one model, with no I/O. docs/review.md states it in words, and
 * model/heads.h says which result decides. */
#ifndef GPUREC_FLOWS_REVIEW_GATE_RULE_H
#define GPUREC_FLOWS_REVIEW_GATE_RULE_H

#include "model/overview.h"

/* All borrowed. */
typedef struct {
    bool in_course;
    const char *identity;     /* of the lesson in the checkout, or NULL */
    const Standing *newest;   /* of any revision */
    const Standing *deciding; /* of the checkout's revision; NULL where none counts */
    int max_age_days;         /* 0: no limit */
    gint64 now;
} CellEvidence;

/* The kind of obstacle where `standing` says nothing of the lesson as it is now, or NULL. It then
 * sets `*why`, which the caller frees. */
const char *gate_outdated(const CellEvidence *evidence, const Standing *standing, char **why);
/* The kind of obstacle that the cell is, or NULL. It then sets `*summary`, which the caller frees.
 */
const char *gate_rule(const CellEvidence *evidence, char **summary);

/* Whether the run is past the age limit, or so far in the future that its age is unknown. */
bool gate_is_too_old(const CellEvidence *evidence, const Run *run);

#endif
