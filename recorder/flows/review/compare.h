/* Comparing results other than the latest with its baseline. Returned arrays belong to the caller,
 * and `cells` narrows what is compared. */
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

/* A Comparison for each lesson with results on two GPU models or more. Times and builds are
 * expected to differ between models, and are left out. */
GPtrArray *compare_across(const Workspace *workspace, const GPtrArray *cells, GError **error);

#endif
