#include "flows/review/standings.h"

#include "base/each.h"
#include "flows/lessons.h"
#include "flows/sources.h"

/* The course's lessons, read on first use. */
typedef struct {
    const Workspace *workspace;
    GPtrArray *lessons;
    GHashTable *by_name;
} Lessons;

static void lessons_clear(Lessons *course) {
    g_clear_pointer(&course->by_name, g_hash_table_unref);
    g_clear_pointer(&course->lessons, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lessons, lessons_clear)

/* False where the checkout can't say: the record stays readable beside a broken lesson.json. */
static bool find_lesson(Lessons *course, const Cell *cell, const Lesson **lesson) {
    const Workspace *workspace = course->workspace;
    if (!workspace->has_course || !course_covers(workspace->course, NULL, cell->lesson))
        return false;
    if (!course->by_name) {
        course->by_name = g_hash_table_new(g_str_hash, g_str_equal);
        g_auto(Survey) survey = {0};
        if (!course->lessons &&
            checkout_survey(workspace->checkout, workspace->course, &survey, NULL))
            course->lessons = g_steal_pointer(&survey.lessons);
        if (course->lessons)
            EACH (Lesson, each, course->lessons)
                g_hash_table_insert(course->by_name, each->name, each);
    }
    *lesson = g_hash_table_lookup(course->by_name, cell->lesson);
    return g_hash_table_size(course->by_name) > 0;
}

/* In git, a result of other sources that was made here, or accepted, is another branch's affair. */
static bool is_of_another_branch(const Workspace *workspace, const Cell *cell,
                                 const Result *result) {
    if (!checkout_is_in_git(workspace->checkout))
        return false;
    g_autoptr(GPtrArray) all =
        store_decisions(workspace->store, cell->lesson_id, cell->model, NULL);
    g_autoptr(GPtrArray) own =
        store_checkout_decisions(workspace->store, cell->lesson_id, cell->model, NULL);
    for (guint i = 0; all && own && i < all->len; i++) {
        const Decision *decision = all->pdata[i];
        if (!decisions_find(own, decision) && (g_str_equal(decision->run, result->run->id) ||
                                               !g_strcmp0(decision->run, result->baseline_run)))
            return true;
    }
    return store_recorded_here(workspace->store, result->run);
}

static Standing *load_cell(Lessons *course, const Cell *cell, Depth depth, GError **error) {
    Store *store = course->workspace->store;
    g_autoptr(GPtrArray) heads = store_heads(store, cell->lesson_id, cell->model, error);
    g_autoptr(Standing) newest = NULL, own = NULL;
    if (!heads || !standing_among(store, cell, heads, NULL, depth, &newest, error))
        return NULL;
    if (!newest)
        return standing_in_run(store, cell, cell->latest_run, depth, error);
    const Lesson *lesson = NULL;
    if (heads->len > 1 && find_lesson(course, cell, &lesson)) {
        g_autofree char *revision = lesson_revision(lesson, cell->model);
        if (!g_str_equal(revision, newest->revision) &&
            !standing_among(store, cell, heads, revision, depth, &own, error))
            return NULL;
    }
    return own && (state_is_open(own->state) ||
                   is_of_another_branch(course->workspace, cell, newest->result) ||
                   (standing_is_doubted(own) && !state_is_open(newest->state)))
               ? g_steal_pointer(&own)
               : g_steal_pointer(&newest);
}

static GPtrArray *load_cells(Lessons *course, const GPtrArray *cells, Depth depth, GError **error) {
    g_autoptr(GPtrArray) standings = standings_new();
    EACH (const Cell, cell, cells) {
        const Lesson *lesson = NULL;
        if (!cell->baseline_run && find_lesson(course, cell, &lesson) && !lesson)
            continue;
        Standing *standing = load_cell(course, cell, depth, error);
        if (!standing)
            return NULL;
        g_ptr_array_add(standings, standing);
        if (!standing_explain(course->workspace, cell, standing, error))
            return NULL;
    }
    return g_steal_pointer(&standings);
}

GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, GPtrArray *lessons,
                          Depth depth, GError **error) {
    g_auto(Lessons) course = {workspace, lessons ? g_ptr_array_ref(lessons) : NULL, NULL};
    if (!store_begin_reading(workspace->store, error))
        return NULL;
    GPtrArray *standings = load_cells(&course, cells, depth, error);
    store_rollback(workspace->store);
    return standings;
}

void standing_load_sources(const Workspace *workspace, Standing *standing, bool whole) {
    if (standing->baseline && !standing->sources)
        standing->sources = sources_compare(
            workspace->store, workspace->has_course ? workspace->course->root : NULL,
            standing->baseline->recipe, standing->result->recipe, whole);
}
