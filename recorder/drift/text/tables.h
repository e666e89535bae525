/* What a line learns from its neighbours: in a table that varies, some cells agree by chance.
 *
 * Call tables_mask_neighbours once the lines are learned, and table_words_in for each output that
 * is to be compared with them. */
#ifndef GPUREC_DRIFT_TEXT_TABLES_H
#define GPUREC_DRIFT_TEXT_TABLES_H

#include "drift/text/fixed_lines.h"

/* Masks the cells that were steady only by chance. */
void tables_mask_neighbours(FixedLines *lines);

/* Such a cell, unless it is a number, may hold any word that a cell which varies was seen to take.
 * Returns the token_hash of each of those that `output` has: a set that the caller frees. */
GHashTable *table_words_in(const FixedLines *lines, const Output *output);

#endif
