/* The whole course at a glance: the matrix, open cells grouped by cause, and the gate. */
#ifndef GPUREC_FLOWS_REVIEW_OVERVIEW_H
#define GPUREC_FLOWS_REVIEW_OVERVIEW_H

#include "flows/workspace.h"

/* Of these Cells and of the course's lessons. The caller frees it. */
Overview *overview_load(const Workspace *workspace, const GPtrArray *cells, GError **error);
/* Words the groups' commands anew, for another shell than the one that it was loaded for. */
void overview_word_commands(Overview *overview, const Workspace *workspace);
void overview_free(Overview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overview, overview_free)

#endif
