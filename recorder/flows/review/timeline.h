/* One cell over time. */
#ifndef GPUREC_FLOWS_REVIEW_TIMELINE_H
#define GPUREC_FLOWS_REVIEW_TIMELINE_H

#include "model/overview.h"
#include "store/store.h"

/* The cell's latest `limit` results, and all of its decisions. The caller frees it. */
Timeline *timeline_load(Store *store, const Cell *cell, int limit, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

#endif
