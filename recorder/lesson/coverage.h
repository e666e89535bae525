/* What a course's lessons leave out, and how many of its folders they reach.
 *
 * Ask once every lesson of a Discovery has been planned. `used` is the set of Nodes that a lesson
 * which runs is made of, and `compiled` that of the lessons which are only compiled. */
#ifndef GPUREC_LESSON_COVERAGE_H
#define GPUREC_LESSON_COVERAGE_H

#include "lesson/discover.h"

typedef struct {
    GHashTable *used, *compiled;
} Usage;

/* The .cu files (Node) with device code and no main, which no lesson uses and which compile with
 * the toolkit alone. The caller frees the array. */
GPtrArray *coverage_spare_kernels(const Discovery *discovery, GHashTable *used);

/* Every Leftover that `course` and `only` choose. The caller frees the array. */
GPtrArray *coverage_leftovers(const Discovery *discovery, const Usage *usage, const Course *course,
                              char **only);

/* Of the folders in the scope of `course`. */
Coverage coverage_count(const Discovery *discovery, const Usage *usage, const Course *course);

#endif
