/* Optional lines: those of a wording whose number differs from run to run, such as a solver's
 * steps. They have no position, so tonight's are held against all the baseline's of their wording.
 *
 * Learn them from a baseline's runs, then call optional_lines_match for each of tonight's outputs.
 * They borrow the baseline's outputs. */
#ifndef GPUREC_DRIFT_TEXT_OPTIONAL_LINES_H
#define GPUREC_DRIFT_TEXT_OPTIONAL_LINES_H

#include "drift/text/line_list.h"
#include "drift/text/line_template.h"

typedef struct {
    GPtrArray *runs;       /* LineList: each run's optional lines, sorted by wording */
    bool allows_new_lines; /* most runs had lines that no other run had */
} OptionalLines;

/* For each of the Outputs, `skipped` has a Bitset of the offsets of the lines to leave out. Those
 * of the optional lines are added to it. */
OptionalLines *optional_lines_learn(const GPtrArray *outputs, const GPtrArray *skipped);
void optional_lines_free(OptionalLines *optional);

/* Adds to `fitting` the offsets of the output's lines that pass as optional ones. Adds to `lost`
 * those of the first run's lines whose wording every run had, and the output lacks. */
void optional_lines_match(const OptionalLines *optional, Output *output, const Allowance *allowance,
                          Bitset *fitting, Bitset *lost);

#endif
