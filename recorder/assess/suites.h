/* Reads what GoogleTest, Catch2, CTest, pytest and TAP print. A test's name is no report, even
 * where it is "RejectsWrongSize".
 *
 * Give each line in turn to suite_read, starting with a zeroed Suite, which owns its fields. */
#ifndef GPUREC_ASSESS_SUITES_H
#define GPUREC_ASSESS_SUITES_H

#include "assess/phrases.h"

typedef struct {
    char *failing_case; /* the first that was named, or NULL */
    char *title;        /* the case that Catch2 is reporting on */
    bool after_dashes;
    const char *plan; /* TAP's "1..N" in the output, or NULL; borrowed */
    guint64 planned, reported;
    guint64 cases, skipped; /* of TAP and CTest, whose summaries count a skip as a pass */
    const char *first_skip; /* in the output; borrowed */
} Suite;

void suite_clear(Suite *suite);

/* Whether the line is a test runner's own, in which case `meanings` is all that it means.
 * `place` is where the line starts in the output. */
bool suite_read(Suite *suite, const char *line, const char *place, Meanings *meanings);

/* After the last line: TAP's plan, if fewer tests reported than it promised; else NULL. */
const char *suite_broken_plan(const Suite *suite);
/* Likewise: the first case, if every case was skipped; else NULL. */
const char *suite_all_skipped(const Suite *suite);

#endif
