/* Output that can't check an edit, since its answers vary from run to run.
 *
 * Where edit_rests_on_output holds for a set of runs, ask first_uncompared_line about their
 * template. Arguments are borrowed. */
#ifndef GPUREC_DRIFT_TEXT_UNCOMPARED_H
#define GPUREC_DRIFT_TEXT_UNCOMPARED_H

#include "drift/rules.h"
#include "drift/text/template.h"

/* Whether the lesson was rebuilt, and what these runs print is the best evidence of its answers. */
bool edit_rests_on_output(const ResultPair *pair, Runs runs);

/* Titles and settings come first, and prove nothing of the answers after them. So this quotes the
 * first line whose values may be anything and after which nothing of worth is compared. NULL where
 * there is none; the caller frees it. */
char *first_uncompared_line(const Template *template);

#endif
