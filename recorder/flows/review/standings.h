/* Loads where each cell stands today: the starting point of `diff`, `accept`, `review`, `gate` and
 * the report. A cell is one lesson on one model.
 *
 *     cells = workspace_cells(workspace, names, model, ...);
 *     standings = standings_load(workspace, cells, NULL, LOAD_OPEN, ...);
 *     standing_load_sources(workspace, standing, false);    for each that is shown in full
 *
 * A cell has many results, and its Standing holds one. That is the newest, unless an earlier one is
 * still open (model/heads.h). If the newest is of other sources than the checkout's, and a result
 * of the checkout's sources is open, it is that one. So it is where the newest is of another
 * branch. */
#ifndef GPUREC_FLOWS_REVIEW_STANDINGS_H
#define GPUREC_FLOWS_REVIEW_STANDINGS_H

#include "flows/review/onset.h"
#include "flows/standing.h"

/* A Standing for each Cell, in their order. A lesson that left the course without ever having a
 * baseline is left out: no run will report on it again. `lessons` are the course's Lessons, or NULL
 * to have them read if they are needed. The caller frees the array, before it closes the store. */
GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, GPtrArray *lessons,
                          Depth depth, GError **error);

/* Sets `sources`, if the standing's baseline is loaded and their files differ. With `whole` it
 * holds every changed line, and otherwise the first few. */
void standing_load_sources(const Workspace *workspace, Standing *standing, bool whole);

#endif
