/* Reads a lesson's output, line by line, for what it says about how the lesson went.
 *
 * A line is first offered to suites.h. Otherwise tables.h and records.h spell it as labels and
 * values, and phrases.h, ratios.h and comparisons.h say what it means. */
#ifndef GPUREC_ASSESS_READING_H
#define GPUREC_ASSESS_READING_H

#include "assess/phrases.h"
#include "model/recipe.h"

typedef struct {
    const char *start; /* in the reading's text */
    guint number;      /* from 1 */
    Meanings meanings;
} Remark;

/* Owns its fields. */
typedef struct {
    char *text;         /* the output, printable and without colours */
    GArray *remarks;    /* Remark: the lines that mean something, in order */
    char *failing_case; /* as a test runner named it, or NULL */
} Reading;

/* Passes over text that the rules ignore, and lines that they expect. */
Reading *reading_new(GBytes *output, const Rules *rules);
void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

/* The first line with one of these meanings, or NULL. Borrowed. */
const Remark *reading_find(const Reading *reading, Meanings meanings);

/* `prefix`, and then: line 3 says "FAIL". The caller frees it. */
char *remark_quote(const char *prefix, const Remark *remark);

#endif
