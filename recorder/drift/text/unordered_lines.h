/* Lines that come in any order, as those of device printf do. They are known by their format, and
 * are sorted before runs are compared.
 *
 * Learn the formats from a baseline's runs, then sort those runs and tonight's by them. */
#ifndef GPUREC_DRIFT_TEXT_UNORDERED_LINES_H
#define GPUREC_DRIFT_TEXT_UNORDERED_LINES_H

#include "drift/text/line_list.h"

/* `runs` holds LineLists of one length. Returns a set of hash_counts.h, which the caller frees. */
GHashTable *unordered_formats_learn(const GPtrArray *runs);

/* Takes `lines`, and returns them with each stretch of unordered ones sorted. */
LineList *unordered_lines_sort(LineList *lines, GHashTable *formats);

#endif
