/* A line diff: Myers's algorithm, with a cap on its cost. */
#ifndef GPUREC_DRIFT_TEXT_ALIGN_H
#define GPUREC_DRIFT_TEXT_ALIGN_H

#include <glib.h>
#include <stdbool.h>

typedef bool (*AlignFits)(guint before, guint after, const void *context);

/* For each of `befores` items, the index of its partner among `afters` items, or -1. Partners
 * ascend. There are as many as can be, unless over 1,000 items differ or the search grows costly:
 * then only the common start and end are paired. The caller frees it. */
int *align(guint befores, guint afters, AlignFits fits, const void *context);

#endif
