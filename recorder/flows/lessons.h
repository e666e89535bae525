/* A course's lessons, found and then planned. */
#ifndef GPUREC_FLOWS_LESSONS_H
#define GPUREC_FLOWS_LESSONS_H

#include "lesson/course.h"

/* The Lessons in scope whose names match `only` (globs, or NULL), sorted by name; maybe none.
 * A bad lesson.json is an input error. A build with no pinned target says -arch=native. */
GPtrArray *course_lessons(const Course *course, char **only, GError **error);

/* Owns its arrays. */
typedef struct {
    GPtrArray *lessons;   /* Lesson, as above */
    GPtrArray *leftovers; /* Leftover */
    Coverage coverage;
} Survey;

/* The same, with what they leave out. It plans the whole course, since a file in scope may belong
 * to a lesson outside. The caller clears the survey. */
bool course_survey(const Course *course, char **only, Survey *survey, GError **error);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

#endif
