/* Where each cell stands today. Whatever a function returns belongs to the caller. */
#ifndef GPUREC_FLOWS_STANDING_H
#define GPUREC_FLOWS_STANDING_H

#include "flows/workspace.h"

/* How far back "since" and the report's plots look, in results. */
enum { RECENT_NIGHTS = 60 };

typedef enum {
    LOAD_OPEN,  /* the baseline only where there is something to say */
    LOAD_EVERY, /* a quiet cell's too */
} Depth;

/* A Standing for each Cell, in their order: that of its latest result, or of an open one that this
 * leaves unanswered. A lesson that left the course
 * without ever having a baseline is left out: no run will report on it again. */
GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, Depth depth,
                          GError **error);

/* The same at LOAD_OPEN, for the cells that workspace_cells chooses. */
GPtrArray *standings_named(const Workspace *workspace, char **names, const char *model,
                           GError **error);

/* A Standing for the cell's result in `run`, which must exist. */
Standing *standing_load(const Workspace *workspace, const Cell *cell, const char *run, Depth depth,
                        GError **error);

/* Judges the standing's result against `baseline`, which it takes. */
bool standing_judge(Store *store, Standing *standing, Result *baseline, const Result *previous,
                    GError **error);

/* A result that a cell or a run refers to; its absence is an error. */
Result *stored_result(Store *store, const char *run, const char *lesson, GError **error);

#endif
