/* The words in which programs say that they failed, worked or declined to run.
 *
 * phrase_table.c has the rules, one to a row, and phrases_read applies them to one line. */
#ifndef GPUREC_ASSESS_PHRASES_H
#define GPUREC_ASSESS_PHRASES_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    /* What such a row matches is hidden from the rows below it. */
    MEANS_FAILURE,
    MEANS_LIKELY_FAILURE, /* a failure, but only a doubt in an output that reports success */
    MEANS_DOUBT,          /* it may report a failure */
    MEANS_NONFINITE,      /* nan or inf as a value */
    MEANS_HARMLESS,       /* it only looks like one of the above */
    /* These hide nothing. */
    MEANS_SKIP,      /* some or all of the work was left out */
    MEANS_WAIVER,    /* the whole program was */
    MEANS_USAGE,     /* how to call the program */
    MEANS_NEED,      /* the hardware that it needs, which a banner may name too */
    MEANS_REFUSAL,   /* that the need is not met */
    MEANS_UNSTARTED, /* a shell, a loader or an interpreter could not start the program */
    MEANS_SUCCESS,
    MEANING_COUNT
} Meaning;

/* A set, with one bit for each Meaning. */
typedef guint Meanings;
#define MEANING(name) (1u << MEANS_##name)

typedef struct {
    Meaning meaning;
    /* Lower-case pieces of text, of two bytes or more, between bars. The pattern is tried only on
     * a line that holds one, which keeps large outputs quick. */
    const char *cues;
    const char *pattern;  /* matched in any letter case, except inside (?-i:) */
    const char *examples; /* one to a line; the tests run them */
} Phrase;

enum { MOST_PHRASES = 256 };
extern const Phrase phrase_table[];
extern const guint phrase_count;

/* Applies the rows from top to bottom to a line in the spelling of records.h, and overwrites what
 * they hide. Unless `matched` is NULL, it has an element for each row, set where the row matched.
 */
Meanings phrases_read(char *line, bool *matched);

/* Compiles one of the readers' patterns on first use, for any letter case, and keeps it. */
GRegex *phrase_regex(GRegex **slot, const char *pattern);

#endif
