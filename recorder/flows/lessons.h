/* A course's lessons, found and then planned. */
#ifndef GPUREC_FLOWS_LESSONS_H
#define GPUREC_FLOWS_LESSONS_H

#include "lesson/course.h"

/* The Lessons in scope whose names match `only` (a glob, or NULL), sorted by name; maybe none.
 * A bad lesson.json is an input error. A build with no pinned target says -arch=native. */
GPtrArray *course_lessons(const Course *course, const char *only, GError **error);

/* The same, and where `leftovers` is not NULL, every Leftover in scope. The caller frees both. */
GPtrArray *course_survey(const Course *course, const char *only, GPtrArray **leftovers,
                         GError **error);

#endif
