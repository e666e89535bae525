/* Which lessons may be judged otherwise than at an earlier commit. */
#ifndef GPUREC_FLOWS_CHECKOUT_CHANGES_H
#define GPUREC_FLOWS_CHECKOUT_CHANGES_H

#include "lesson/course.h"

/* The names of the Lessons whose identity, rules or baselines differ from those at `commit`, and
 * of the lessons that have left since, or whose leaving was accepted or taken back. The caller
 * frees the set. */
GHashTable *changed_lessons(const Course *course, const GPtrArray *lessons, const char *commit,
                            GError **error);

#endif
