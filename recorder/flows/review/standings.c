#include "flows/review/standings.h"

#include "base/each.h"
#include "flows/lessons.h"
#include "flows/sources.h"

/* The course's lessons, read on first use. */
typedef struct {
    const Workspace *workspace;
    GPtrArray *lessons;
    GHashTable *by_name;
} Checkout;

static void checkout_clear(Checkout *checkout) {
    g_clear_pointer(&checkout->by_name, g_hash_table_unref);
    g_clear_pointer(&checkout->lessons, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checkout, checkout_clear)

/* False where the checkout can't say: the record stays readable beside a broken lesson.json. */
static bool find_lesson(Checkout *checkout, const Cell *cell, const Lesson **lesson) {
    const Workspace *workspace = checkout->workspace;
    if (!workspace->has_course || !course_covers(workspace->course, NULL, cell->lesson))
        return false;
    if (!checkout->by_name) {
        checkout->by_name = g_hash_table_new(g_str_hash, g_str_equal);
        if (!checkout->lessons)
            checkout->lessons = course_lessons(workspace->course, NULL, NULL);
        if (checkout->lessons)
            EACH (Lesson, each, checkout->lessons)
                g_hash_table_insert(checkout->by_name, each->name, each);
    }
    *lesson = g_hash_table_lookup(checkout->by_name, cell->lesson);
    return g_hash_table_size(checkout->by_name) > 0;
}

static Standing *load_cell(Checkout *checkout, const Cell *cell, Depth depth, GError **error) {
    Store *store = checkout->workspace->store;
    g_autoptr(GPtrArray) heads = store_heads(store, cell->lesson_id, cell->model, error);
    g_autoptr(Standing) newest = NULL, own = NULL;
    if (!heads || !standing_among(store, cell, heads, NULL, depth, &newest, error))
        return NULL;
    if (!newest)
        return standing_in_run(store, cell, cell->latest_run, depth, error);
    const Lesson *lesson = NULL;
    if (heads->len > 1 && find_lesson(checkout, cell, &lesson)) {
        g_autofree char *revision = lesson_revision(lesson, cell->model);
        if (!g_str_equal(revision, newest->revision) &&
            !standing_among(store, cell, heads, revision, depth, &own, error))
            return NULL;
    }
    return own && (state_is_open(own->state) ||
                   (standing_is_doubted(own) && !state_is_open(newest->state)))
               ? g_steal_pointer(&own)
               : g_steal_pointer(&newest);
}

static GPtrArray *load_cells(Checkout *checkout, const GPtrArray *cells, Depth depth,
                             GError **error) {
    g_autoptr(GPtrArray) standings = standings_new();
    EACH (const Cell, cell, cells) {
        const Lesson *lesson = NULL;
        if (!cell->baseline_run && find_lesson(checkout, cell, &lesson) && !lesson)
            continue;
        Standing *standing = load_cell(checkout, cell, depth, error);
        if (!standing)
            return NULL;
        g_ptr_array_add(standings, standing);
        if (!standing_explain(checkout->workspace, cell, standing, error))
            return NULL;
    }
    return g_steal_pointer(&standings);
}

GPtrArray *standings_load(const Workspace *workspace, const GPtrArray *cells, GPtrArray *lessons,
                          Depth depth, GError **error) {
    g_auto(Checkout) checkout = {workspace, lessons ? g_ptr_array_ref(lessons) : NULL, NULL};
    if (!store_begin_reading(workspace->store, error))
        return NULL;
    GPtrArray *standings = load_cells(&checkout, cells, depth, error);
    store_rollback(workspace->store);
    return standings;
}

void standing_load_sources(const Workspace *workspace, Standing *standing, bool whole) {
    if (standing->baseline && !standing->sources)
        standing->sources = sources_compare(
            workspace->store, workspace->has_course ? workspace->course->root : NULL,
            standing->baseline->recipe, standing->result->recipe, whole);
}
