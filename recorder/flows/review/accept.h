/* Making results baselines, on a person's word. `accept` makes these calls:
 *
 *     acceptance = accept_select(workspace, names, model, rounding, ...);
 *     by = accept_author(workspace, given);
 *     accept_standings(workspace, acceptance->taken, by, reason, ...);
 *
 * `review` asks about each Standing instead, and passes them to accept_standings one at a time. */
#ifndef GPUREC_FLOWS_REVIEW_ACCEPT_H
#define GPUREC_FLOWS_REVIEW_ACCEPT_H

#include "flows/review/standings.h"

/* Chooses what to accept, and stores nothing. `names` and `model` are as for workspace_cells.
 *
 * Every open result among them is taken. So is an unsure or a skipped one, if its lesson is named
 * outright and not by a glob. With `rounding`, only drift of that size is taken. The caller frees
 * the Acceptance. */
Acceptance *accept_select(const Workspace *workspace, char **names, const char *model,
                          bool rounding, GError **error);

/* Whether all that it covers came from this run, so that nothing unseen is accepted. */
bool accept_check_run(const Acceptance *acceptance, const char *run, GError **error);

/* The name to log: `given`, else git's user.name, else the login name. The caller frees it. */
char *accept_author(const Workspace *workspace, const char *given);

/* Whether there is nothing but white space in `text`, which may be NULL. */
bool accept_is_blank(const char *text);

/* Stores an acceptance for each of the Standings, in one transaction: all of them or none, and then
 * writes their baseline files. It accepts the very results that they hold, even if a newer night
 * has been recorded since they were loaded. One that lacks the repeats for a baseline is an input
 * error. */
bool accept_standings(const Workspace *workspace, const GPtrArray *standings, const char *by,
                      const char *reason, bool clears_doubts, GError **error);

#endif
