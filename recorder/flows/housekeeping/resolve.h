/* Settling the conflicts that a merge, a rebase or a stash has left in evidence/. Both sides come
 * from git's index, so the markers in the file don't matter. */
#ifndef GPUREC_FLOWS_HOUSEKEEPING_RESOLVE_H
#define GPUREC_FLOWS_HOUSEKEEPING_RESOLVE_H

#include "lesson/course.h"
#include "model/conflict.h"

/* Writes and stages what it can settle, and returns a Conflict for every unmerged file of the
 * course. The caller frees the array. */
GPtrArray *resolve_conflicts(const Course *course, GError **error);

#endif
