/* Keeping each cell's heads (model/heads.h), and recording what a run has seen. */
#include "base/each.h"
#include "store/rows.h"

/* A run names the origins of the heads that it is to replace. It names those of this many recent
 * runs too, for an importer who has an old result and lacks the one that replaced it. */
enum { RECENT_RUNS_SEEN = 64 };
enum { UNFINISHED = -1 }; /* in place of a coverage */

void planned_lesson_free(PlannedLesson *planned) {
    g_free(planned->lesson);
    g_free(planned->lesson_id);
    g_free(planned->revision);
    g_free(planned);
}

static Head *read_head(const Query *row, GError **error) {
    Run *run = runs_get(row->store, query_int(row, 0), error);
    if (!run)
        return NULL;
    gint64 coverage = query_int(row, 2);
    Head head = {.run = run,
                 .revision = g_strdup(query_text(row, 1) ? query_text(row, 1) : ""),
                 .coverage = (unsigned)MAX(coverage, 0),
                 .unfinished = coverage == UNFINISHED};
    return g_memdup2(&head, sizeof head);
}

GPtrArray *store_heads(Store *store, const char *lesson, const char *model, GError **error) {
    g_autoptr(GPtrArray) heads = g_ptr_array_new_with_free_func((GDestroyNotify)head_free);
    g_auto(Query) query = db_query(store, "heads_of_cell", "tt", lesson, model);
    while (query_row(&query)) {
        Head *head = read_head(&query, error);
        if (!head)
            return NULL;
        g_ptr_array_add(heads, head);
    }
    return query_end(&query, error) ? g_steal_pointer(&heads) : NULL;
}

static bool remove_replaced(Store *store, gint64 cell, const Head *head, gint64 now,
                            GError **error) {
    g_auto(Query) query = db_query(store, "heads_of_revision", "it", cell, head->revision);
    while (query_row(&query)) {
        g_autoptr(Head) earlier = read_head(&query, error);
        if (!earlier || (head_replaces(head, earlier, now) &&
                         !query_run(db_query(store, "remove_head", "iti", cell, head->revision,
                                             query_int(&query, 0)),
                                    NULL, error)))
            return false;
    }
    return query_end(&query, error);
}

/* Every later result is asked, and not only the heads, so that the order of arrival never matters.
 */
bool heads_add(Store *store, gint64 cell, gint64 run, const Head *head, GError **error) {
    gint64 now = g_get_real_time();
    if (store_is_retracted(store, head->run->id))
        return true;
    if (!remove_replaced(store, cell, head, now, error))
        return false;
    g_auto(Query) query =
        db_query(store, "results_from", "iti", cell, head->revision, head->run->order);
    while (query_row(&query)) {
        g_autoptr(Head) later = read_head(&query, error);
        if (!later || head_replaces(later, head, now))
            return later;
    }
    gint64 coverage = head->unfinished ? UNFINISHED : (gint64)head->coverage;
    return query_end(&query, error) &&
           query_run(db_query(store, "add_head", "itii", cell, head->revision, run, coverage), NULL,
                     error);
}

bool heads_retract(Store *store, const char *run, GError **error) {
    enum { RUN = 0, CELL = 3 };
    if (!query_run(db_query(store, "remove_heads_of_run", "t", run), NULL, error))
        return false;
    g_auto(Query) query = db_query(store, "results_before_run", "t", run);
    while (query_row(&query)) {
        g_autoptr(Head) head = read_head(&query, error);
        if (!head ||
            !heads_add(store, query_int(&query, CELL), query_int(&query, RUN), head, error))
            return false;
    }
    return query_end(&query, error);
}

bool heads_add_unfinished(Store *store, Run *run, const PlannedLesson *planned, GError **error) {
    gint64 key = 0, cell = 0;
    Head head = {.run = run, .revision = planned->revision, .unfinished = true};
    return runs_add(store, run, &key, error) &&
           cells_add(store, planned->lesson_id, planned->lesson, run->environment.model, &cell,
                     error) &&
           heads_add(store, cell, key, &head, error);
}

static void see(Run *run, const Run *earlier) {
    g_autofree char *origin = run_origin(earlier);
    const json_t *known = json_object_get(run->seen, origin);
    if (!g_str_equal(origin, run->origin) && (!known || json_integer_value(known) < earlier->order))
        json_object_set_new(run->seen, origin, json_integer(earlier->order));
}

static bool see_earlier_runs(Store *store, Run *run, const GPtrArray *planned, GError **error) {
    const char *model = run->environment.model;
    g_autoptr(GPtrArray) recent = store_recent_runs(store, model, RECENT_RUNS_SEEN, error);
    if (!recent)
        return false;
    EACH (const Run, earlier, recent)
        see(run, earlier);
    EACH (const PlannedLesson, lesson, planned) {
        g_autoptr(GPtrArray) heads = store_heads(store, lesson->lesson_id, model, error);
        if (!heads)
            return false;
        EACH (const Head, head, heads)
            if (g_str_equal(head->revision, lesson->revision))
                see(run, head->run);
    }
    return true;
}

static bool set_origin(Store *store, Run *run, GError **error) {
    g_auto(Query) query = db_query(store, "database_id", "");
    if (!query_row(&query) || !query_text(&query, 0))
        return query_end(&query, error) && db_damaged(store, "its id is missing", error);
    run->origin = origin_for(query_text(&query, 0), &run->environment);
    return true;
}

bool store_recorded_here(Store *store, const Run *run) {
    g_auto(Query) query = db_query(store, "database_id", "");
    g_autofree char *origin = query_row(&query) && query_text(&query, 0)
                                  ? origin_for(query_text(&query, 0), &run->environment)
                                  : NULL;
    return origin && !g_strcmp0(origin, run->origin);
}

bool store_start_run(Store *store, Run *run, const GPtrArray *planned, GError **error) {
    if (!db_is_writing(store, error) ||
        !store_next_order(store, run->started, &run->order, error) ||
        !set_origin(store, run, error) || !see_earlier_runs(store, run, planned, error))
        return false;
    EACH (const PlannedLesson, lesson, planned)
        if (!heads_add_unfinished(store, run, lesson, error))
            return false;
    return true;
}
