#include "flows/lessons.h"

#include "base/each.h"
#include "lesson/coverage.h"
#include "plan/planning.h"

/* Returns the Nodes that they use. */
static GHashTable *plan_all(const Course *course, const Discovery *discovery,
                            const GPtrArray *lessons) {
    GHashTable *used = g_hash_table_new(NULL, NULL);
    EACH (Lesson, lesson, lessons)
        plan_lesson(course, lesson, discovery_site(discovery, lesson), used);
    return used;
}

void survey_clear(Survey *survey) {
    g_clear_pointer(&survey->lessons, g_ptr_array_unref);
    g_clear_pointer(&survey->leftovers, g_ptr_array_unref);
}

bool course_survey(const Course *course, char **only, Survey *survey, GError **error) {
    Course whole = *course;
    whole.scope = NULL;
    g_autoptr(Discovery) discovery = discover_lessons(&whole, course->scope, NULL, error);
    if (!discovery)
        return false;
    GPtrArray *lessons = discovery_lessons(discovery);
    g_autoptr(GHashTable) used = plan_all(course, discovery, lessons);
    g_autoptr(GPtrArray) spare = coverage_spare_kernels(discovery, used);
    g_autoptr(GPtrArray) kernels = discovery_add_kernels(discovery, spare);
    g_autoptr(GHashTable) compiled = plan_all(course, discovery, kernels);
    const Usage usage = {used, compiled};
    *survey = (Survey){lessons, coverage_leftovers(discovery, &usage, course, only),
                       coverage_count(discovery, &usage, course)};
    for (guint i = lessons->len; i-- > 0;)
        if (!course_covers(course, only, ((Lesson *)lessons->pdata[i])->name))
            g_ptr_array_remove_index(lessons, i);
    return true;
}

/* Plans only the chosen lessons. Sets `unsettled` where they leave a file of kernels unused. */
static GPtrArray *chosen_lessons(const Course *course, char **only, bool *unsettled,
                                 GError **error) {
    g_autoptr(Discovery) discovery = discover_lessons(course, course->scope, only, error);
    if (!discovery)
        return NULL;
    GPtrArray *lessons = discovery_lessons(discovery);
    g_autoptr(GHashTable) used = plan_all(course, discovery, lessons);
    g_autoptr(GPtrArray) spare = coverage_spare_kernels(discovery, used);
    EACH (const Node, file, spare)
        *unsettled |= discovery_may_choose(discovery, file);
    return lessons;
}

GPtrArray *course_lessons(const Course *course, char **only, GError **error) {
    if (only || course->scope) {
        bool unsettled = false;
        g_autoptr(GPtrArray) lessons = chosen_lessons(course, only, &unsettled, error);
        if (!unsettled)
            return g_steal_pointer(&lessons);
    }
    g_auto(Survey) survey = {0};
    return course_survey(course, only, &survey, error) ? g_steal_pointer(&survey.lessons) : NULL;
}
