#include "flows/lessons.h"

#include "base/each.h"
#include "lesson/discover.h"
#include "plan/planning.h"

GPtrArray *course_survey(const Course *course, const char *only, GPtrArray **leftovers,
                         GError **error) {
    g_autoptr(Discovery) discovery = discover_lessons(course, only, error);
    if (!discovery)
        return NULL;
    GPtrArray *lessons = discovery_lessons(discovery);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    EACH (Lesson, lesson, lessons)
        plan_lesson(course, lesson, discovery_site(discovery, lesson), used);
    if (leftovers)
        *leftovers = discovery_leftovers(discovery, used);
    return lessons;
}

GPtrArray *course_lessons(const Course *course, const char *only, GError **error) {
    return course_survey(course, only, NULL, error);
}
