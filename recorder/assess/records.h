/* Gives JSON, key=value records and plain text one spelling, so that one set of rules reads all. */
#ifndef GPUREC_ASSESS_RECORDS_H
#define GPUREC_ASSESS_RECORDS_H

#include <glib.h>

/* Sets `out` to one line of printable text as the rules read it:
 *
 *   {"numErrors": 2, "log": []}   becomes   num Errors = 2; log = none
 *   max_err=3                     becomes   max err=3
 *
 * Double quotes are dropped, a gap is at most two spaces, and a carriage return is "; ". `rest` is
 * the text after the line, which tells whether a list that the line opens is empty. */
void record_spell(GString *out, const char *line, const char *rest);

#endif
