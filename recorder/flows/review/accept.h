/* Making results baselines, on a person's word. */
#ifndef GPUREC_FLOWS_REVIEW_ACCEPT_H
#define GPUREC_FLOWS_REVIEW_ACCEPT_H

#include "flows/review/standings.h"

/* The name to log: `given`, else git's user.name, else the login name. The caller frees it. */
char *accept_author(const Workspace *workspace, const char *given);

/* Whether there is nothing but white space in `text`, which may be NULL. */
bool accept_is_blank(const char *text);

/* Accepts exactly the results that these Standings hold, all of them or none. One that lacks the
 * repeats for a baseline is an input error. */
bool accept_standings(const Workspace *workspace, const GPtrArray *standings, const char *by,
                      const char *reason, GError **error);

#endif
