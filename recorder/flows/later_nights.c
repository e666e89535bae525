#include "flows/later_nights.h"

#include "base/each.h"
#include "flows/transcript_index.h"

#include <string.h>

enum { DAY_LENGTH = sizeof "YYYYMMDD" - 1 }; /* at the start of a run's id */

void later_nights_clear(LaterNights *nights) {
    g_clear_pointer(&nights->open, section_free);
    g_clear_pointer(&nights->quiet, section_free);
}

typedef struct {
    Store *store;
    const Cell *cell;
    const Lesson *lesson;
    const Decision *holder;
    GPtrArray *open, *quiet; /* Section */
} Search;

static bool is_relevant(const Search *search, const Section *section) {
    const Run *run = section->run;
    return g_str_equal(run->environment.model, search->cell->model) &&
           !g_strcmp0(section->identity, search->lesson->recipe->identity) &&
           (section->state == STATE_FAILING ||
            !g_strcmp0(section->baseline_run, search->cell->baseline_run)) &&
           !section->retracted && !store_is_retracted(search->store, run->id);
}

/* A transcript's times are cut to the second. */
static bool is_before(const Section *section, gint64 moment) {
    return section->run->started < moment - moment % G_USEC_PER_SEC;
}

static void read_night(Search *search, const char *root, const char *night) {
    g_autoptr(GPtrArray) sections = sections_read(root, search->lesson->evidence, night);
    for (guint i = sections->len; i-- > 0;) {
        Section *section = sections->pdata[i];
        if (!is_relevant(search, section))
            continue;
        bool settled =
            is_before(section, search->holder->at) && search->holder->kind == DECISION_ACCEPT;
        if (!state_is_open(section->state) && (!section->doubted || settled))
            g_ptr_array_add(search->quiet, g_ptr_array_steal_index(sections, i));
        else if (!settled && !is_before(section, search->holder->order))
            g_ptr_array_add(search->open, g_ptr_array_steal_index(sections, i));
    }
}

/* In one file, `place` keeps the order of runs within a second. */
static int compare_sections(const Section *a, const Section *b) {
    if (a->run->started != b->run->started)
        return a->run->started < b->run->started ? -1 : 1;
    return g_str_equal(a->run->night, b->run->night) ? (int)a->place - (int)b->place : 0;
}

/* As for heads (model/heads.h). */
static bool closes(const Section *later, const Section *earlier) {
    const Run *a = later->run, *b = earlier->run;
    bool same_place =
        !g_str_equal(a->night, b->night) || !g_strcmp0(a->environment.card, b->environment.card);
    return compare_sections(later, earlier) > 0 && same_place && later->state != STATE_SKIPPED &&
           (later->traced || !earlier->traced);
}

static bool is_still_open(const Search *search, const Section *section) {
    EACH (const Section, later, search->quiet)
        if (closes(later, section))
            return false;
    g_autoptr(Result) known = NULL;
    return !store_result(search->store, section->run->id, search->cell->lesson_id, &known, NULL) ||
           !known;
}

/* Whether a quiet night of a later day has closed whatever that run found. */
static bool is_closed(const Search *search, const IndexEntry *entry) {
    EACH (const Section, section, search->quiet)
        if (section->traced && section->state != STATE_SKIPPED &&
            strncmp(entry->run, section->run->id, DAY_LENGTH) < 0 &&
            !g_str_equal(entry->night, section->run->night))
            return true;
    return false;
}

static void read_nights(Search *search, const char *root) {
    g_autoptr(GPtrArray) index = transcript_index(root, search->lesson->evidence);
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const IndexEntry, entry, index)
        if (!g_strcmp0(entry->gpu, search->cell->model) &&
            strncmp(entry->run, search->holder->run, DAY_LENGTH) >= 0 &&
            !is_closed(search, entry) && g_hash_table_add(read, entry->night))
            read_night(search, root, entry->night);
}

static int latest_first(const void *a, const void *b) {
    return compare_sections(*(Section *const *)b, *(Section *const *)a);
}

LaterNights later_nights(const Checkout *checkout, const Course *course, Store *store,
                         const Cell *cell) {
    const Lesson *lesson = checkout_lesson(checkout, cell->lesson_id);
    g_autoptr(Decision) holder = NULL;
    if (!checkout_is_shared(checkout) || !lesson || !lesson->recipe ||
        !store_holding_decision(store, cell->lesson_id, cell->model, &holder, NULL) || !holder)
        return (LaterNights){0};
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    g_autoptr(GPtrArray) quiet = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    Search search = {store, cell, lesson, holder, open, quiet};
    read_nights(&search, course->root);
    for (guint i = open->len; i-- > 0;)
        if (!is_still_open(&search, open->pdata[i]))
            g_ptr_array_remove_index(open, i);
    g_ptr_array_sort(open, latest_first);
    g_ptr_array_sort(quiet, latest_first);
    return (LaterNights){open->len ? g_ptr_array_steal_index(open, 0) : NULL,
                         quiet->len ? g_ptr_array_steal_index(quiet, 0) : NULL};
}

/* NULL where the entry's section is cut or retracted. */
static Section *section_of(const Course *course, Store *store, const Lesson *lesson,
                           const IndexEntry *entry) {
    g_autoptr(GPtrArray) sections = sections_read(course->root, lesson->evidence, entry->night);
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (g_str_equal(section->run->id, entry->run) && !section->retracted &&
            !store_is_retracted(store, entry->run))
            return g_ptr_array_steal_index(sections, i);
    }
    return NULL;
}

GPtrArray *open_nights_elsewhere(const Checkout *checkout, const Course *course, Store *store,
                                 const Lesson *lesson, GHashTable *known) {
    GPtrArray *open = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    if (!checkout_is_shared(checkout))
        return open;
    g_autoptr(GPtrArray) index = transcript_index(course->root, lesson->evidence);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const IndexEntry, entry, index) {
        if (!entry->gpu || g_hash_table_contains(known, entry->gpu) ||
            g_hash_table_contains(seen, entry->gpu))
            continue;
        g_autoptr(Section) section = section_of(course, store, lesson, entry);
        if (section)
            g_hash_table_add(seen, entry->gpu);
        if (section && state_is_open(section->state))
            g_ptr_array_add(open, g_steal_pointer(&section));
    }
    return open;
}
