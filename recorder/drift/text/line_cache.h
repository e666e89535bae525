/* The Lines that were read lately, by their bytes. It spares a small output from being split twice,
 * and the runs of a result from splitting the lines that they share. Its size is capped, so a large
 * output is split again wherever it is read again.
 *
 * Make one cache for outputs that are compared, hand it to output_new, and free it after them. */
#ifndef GPUREC_DRIFT_TEXT_LINE_CACHE_H
#define GPUREC_DRIFT_TEXT_LINE_CACHE_H

#include "drift/text/line.h"

typedef struct LineCache LineCache;

/* `ignore` holds lesson.json's expressions, and may be NULL. */
LineCache *line_cache_new(char **ignore);
void line_cache_free(LineCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineCache, line_cache_free)

/* Whether there are any such expressions. */
bool line_cache_ignores(const LineCache *cache);

/* A new reference to the line between two offsets of the output. */
Line *line_cache_get(LineCache *cache, GBytes *output, guint start, guint end);

#endif
