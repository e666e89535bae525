/* Sorting lines without holding them all: batches are sorted in memory, and then merged. */
#ifndef GPUREC_DRIFT_TEXT_LINE_SORT_H
#define GPUREC_DRIFT_TEXT_LINE_SORT_H

#include "drift/text/line_list.h"

/* As strcmp. */
typedef int LineOrder(const Line *a, const Line *b);

/* Adds the lines from `start` up to `end` to `sorted`. Equal ones come as they were printed. */
void lines_sort(const LineList *lines, guint start, guint end, LineOrder *order, LineList *sorted);

#endif
