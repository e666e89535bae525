/* Retractions that were made on another machine, and that git has brought as notes in transcripts.
 * Only the runs that still count are looked up, so this takes no longer as the years add up. */
#include "base/each.h"
#include "flows/checkout/state.h"
#include "flows/sections.h"

typedef struct {
    const Checkout *checkout;
    GHashTable *answered; /* the runs that a transcript has told of */
    GPtrArray *noted;     /* Retraction */
} Search;

static void look_up(Search *search, const Lesson *lesson, const Run *run) {
    if (g_hash_table_contains(search->answered, run->id))
        return;
    g_autoptr(GBytes) text =
        transcript_read(search->checkout->course->root, lesson->evidence, run->night);
    g_autoptr(GPtrArray) sections = text ? sections_split(text, run->night) : g_ptr_array_new();
    EACH (const Section, section, sections)
        if (section->run && g_str_equal(section->run->id, run->id))
            g_hash_table_add(search->answered, g_strdup(run->id));
    Retraction *retraction = sections_retraction(sections, run->id);
    if (retraction)
        g_ptr_array_add(search->noted, retraction);
}

static bool search_cell(Search *search, const Cell *cell, GError **error) {
    Store *store = search->checkout->store;
    const Lesson *lesson = g_hash_table_lookup(search->checkout->bound, cell->lesson_id);
    if (!lesson)
        return true;
    g_autoptr(GPtrArray) heads = store_heads(store, cell->lesson_id, cell->model, error);
    if (!heads)
        return false;
    EACH (const Head, head, heads)
        if (!store_is_retracted(store, head->run->id))
            look_up(search, lesson, head->run);
    if (!cell->baseline_run || g_hash_table_contains(search->answered, cell->baseline_run))
        return true;
    g_autoptr(Run) baseline = store_find_run(store, cell->baseline_run, error);
    if (baseline)
        look_up(search, lesson, baseline);
    return baseline;
}

static bool search_cells(Search *search, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(search->checkout->store, NULL, error);
    if (!cells)
        return false;
    EACH (const Cell, cell, cells)
        if (!search_cell(search, cell, error))
            return false;
    return true;
}

GPtrArray *retractions_noted(const Checkout *checkout, GError **error) {
    g_autoptr(GHashTable) answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) noted = g_ptr_array_new_with_free_func((GDestroyNotify)retraction_free);
    if (!store_begin_reading(checkout->store, error))
        return NULL;
    bool searched = search_cells(&(Search){checkout, answered, noted}, error);
    store_rollback(checkout->store);
    return searched ? g_steal_pointer(&noted) : NULL;
}
