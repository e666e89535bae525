/* The rules' DiffMaker: see model/diff.h for how a diff is read. */
#ifndef GPUREC_DRIFT_TEXT_OUTPUT_DIFF_H
#define GPUREC_DRIFT_TEXT_OUTPUT_DIFF_H

#include "model/diff.h"

/* A row for every line, with the masks that `before`'s repeats teach. It is of the pinned
 * runs where `after`'s findings are about those. Where a result ran nothing,
 * its side is empty. The caller frees the diff, which needs neither result to last. */
Diff *output_diff(const Result *before, const Result *after);

#endif
