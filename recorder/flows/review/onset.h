/* Since when a result has been open, what changed on that night, and the command that settles it.
 */
#ifndef GPUREC_FLOWS_REVIEW_ONSET_H
#define GPUREC_FLOWS_REVIEW_ONSET_H

#include "flows/workspace.h"

/* How far back "since" and the report's plots look, in results. */
enum { RECENT_NIGHTS = 60 };

/* Sets `since`, `trigger` and `command` in a standing that is open. Others are left alone. */
bool standing_explain(const Workspace *workspace, const Cell *cell, Standing *standing,
                      GError **error);

#endif
