/* Loads the past of one lesson on one model, for `history` and for the report's plots. Take a Cell
 * from workspace_cells, load its Timeline, and pass that to render/. Nothing is judged again: each
 * result has the verdict that it got on its night. */
#ifndef GPUREC_FLOWS_REVIEW_TIMELINE_H
#define GPUREC_FLOWS_REVIEW_TIMELINE_H

#include "model/overview.h"
#include "store/store.h"

/* The cell's latest `limit` results and all of its decisions, oldest first; NULL on an error. The
 * caller frees it. It keeps no pointer to `store` or `cell`. */
Timeline *timeline_load(Store *store, const Cell *cell, int limit, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

#endif
