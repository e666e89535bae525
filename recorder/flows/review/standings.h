/* The standings that `diff`, `accept`, `review`, `gate` and the report start from.
 *
 * A cell is shown by its newest result, or by an open one that this has not closed. Where the
 * newest is of other sources than the checkout's, an open result of the checkout's comes first.
 * The caller frees the arrays. */
#ifndef GPUREC_FLOWS_REVIEW_STANDINGS_H
#define GPUREC_FLOWS_REVIEW_STANDINGS_H

#include "flows/review/onset.h"
#include "flows/standing.h"

/* A Standing for each Cell, in their order. A lesson that left the course without ever having a
 * baseline is left out: no run will report on it again. `lessons` are the course's, or NULL to have
 * them read if they are needed. */
GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, GPtrArray *lessons,
                          Depth depth, GError **error);
/* The same at LOAD_OPEN, for the cells that workspace_cells chooses. */
GPtrArray *standings_named(const Workspace *workspace, char **names, const char *model,
                           GError **error);

#endif
