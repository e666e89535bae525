/* The comparisons behind `diff RUN`, `diff RUN RUN`, the same with dates, and `diff --across`.
 * Plain `diff` uses standings.h instead. Choose the lessons and models first, and then make one
 * call:
 *
 *     cells = workspace_cells(workspace, names, model, ...);
 *     standings = compare_run(workspace, cells, run, LOAD_OPEN, ...);
 *
 * Each call judges by today's rules and stores nothing. It borrows its arguments, and returns NULL
 * on an error. The caller frees the array before it closes the store, from which long outputs are
 * read only when they are shown. */
#ifndef GPUREC_FLOWS_REVIEW_COMPARE_H
#define GPUREC_FLOWS_REVIEW_COMPARE_H

#include "flows/review/standings.h"

/* A Standing for each lesson of `run`, against today's baseline. */
GPtrArray *compare_run(const Workspace *workspace, const GPtrArray *cells, const Run *run,
                       Depth depth, GError **error);

/* A Standing for each lesson of both runs, with the result in `before` as its baseline. The names
 * (char *) of lessons that only one of them holds are added to `unpaired`. */
GPtrArray *compare_runs(const Workspace *workspace, const GPtrArray *cells, const Run *before,
                        const Run *after, GPtrArray *unpaired, GError **error);

/* The same for each cell's latest result in the night `after` or before it. With no night `before`,
 * that is held against today's baseline. */
GPtrArray *compare_nights(const Workspace *workspace, const GPtrArray *cells, const char *before,
                          const char *after, Depth depth, GPtrArray *unpaired, GError **error);

/* A Comparison for each lesson with results on two GPU models or more. Times and builds are
 * expected to differ between models, and are left out. */
GPtrArray *compare_across(const Workspace *workspace, const GPtrArray *cells, GError **error);

#endif
