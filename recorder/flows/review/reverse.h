/* Second thoughts: `accept --undo` and `retract`. Both are logged, and merge like other decisions.
 *
 * Each call stores its decision, writes the baseline files, and returns a Reversal for each cell
 * whose baseline it moved. The caller frees the array. Where an earlier baseline is nowhere to be
 * had, that is an input error, and nothing is stored. */
#ifndef GPUREC_FLOWS_REVIEW_REVERSE_H
#define GPUREC_FLOWS_REVIEW_REVERSE_H

#include "flows/workspace.h"
#include "model/reversal.h"

/* Undoes each lesson's last acceptance among these Cells, on the models that it covered. With
 * `only_latest`, undoes just what the last call of `accept` did. */
GPtrArray *reverse_acceptances(const Workspace *workspace, const GPtrArray *cells, bool only_latest,
                               const char *by, const char *reason, GError **error);

/* `id` is as store_find_run takes it, or the whole id of a run that only transcripts tell of. Sets
 * `*run` to the whole id, which the caller frees. */
GPtrArray *reverse_run(const Workspace *workspace, const char *id, const char *by,
                       const char *reason, char **run, GError **error);

#endif
