#include "store/record_json.h"
#include "store/rows.h"

enum { MOST_CACHED_RUNS = 2048 };

bool runs_add(Store *store, const Run *run, gint64 *key, GError **error) {
    if (!query_run(db_query(store, "run_key", "t", run->id), key, error))
        return false;
    if (*key)
        return true;
    g_autofree char *facts =
        record_json_text(record_to_json(&environment_layout, &run->environment));
    g_autofree char *seen =
        json_object_size(run->seen) ? record_json_text(json_incref(run->seen)) : NULL;
    if (!query_run(db_query(store, "add_environment", "t", facts), NULL, error) ||
        !query_run(db_query(store, "add_run", "ttttiitttt", run->id, run->night,
                            run_kind_names[run->kind], run->environment.model, run->started,
                            run->order, run->commit, facts, run->origin, seen),
                   NULL, error))
        return false;
    *key = sqlite3_last_insert_rowid(store->db);
    return true;
}

static Run *read_run(const Query *row, GError **error) {
    g_autoptr(Run) run = run_new();
    int kind = name_index(run_kind_names, query_text(row, 2));
    run->id = g_strdup(query_text(row, 0));
    run->night = g_strdup(query_text(row, 1));
    run->kind = MAX(kind, 0);
    run->started = query_int(row, 3);
    run->order = query_int(row, 4);
    run->commit = g_strdup(query_text(row, 5));
    run->origin = g_strdup(query_text(row, 7));
    json_auto_t *seen = json_loads(query_text(row, 8) ? query_text(row, 8) : "{}", 0, NULL);
    bool whole =
        ((run->id && run->night && json_object_update(run->seen, seen) == 0) ||
         db_damaged(row->store, "a run is unreadable", error)) &&
        (kind >= 0 || db_newer(row->store, "it holds a kind of run that this one lacks", error)) &&
        db_read_json(row->store, &environment_layout, query_text(row, 6), &run->environment, error);
    return whole ? g_steal_pointer(&run) : NULL;
}

Run *runs_get(Store *store, gint64 key, GError **error) {
    Run *run = g_hash_table_lookup(store->runs, GSIZE_TO_POINTER(key));
    if (run)
        return run_ref(run);
    g_auto(Query) query = db_query(store, store->format1 ? "format1_run" : "run", "i", key);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            db_damaged(store, "a run is missing", error);
        return NULL;
    }
    if (!(run = read_run(&query, error)))
        return NULL;
    if (g_hash_table_size(store->runs) >= MOST_CACHED_RUNS)
        g_hash_table_remove_all(store->runs);
    g_hash_table_insert(store->runs, GSIZE_TO_POINTER(key), run);
    return run_ref(run);
}

Run *store_find_run(Store *store, const char *id, GError **error) {
    gint64 key = 0;
    if (!query_run(db_query(store, "run_key", "t", id), &key, error))
        return NULL;
    if (key)
        return runs_get(store, key, error);
    g_auto(Query) query = db_query(store, "runs_abbreviated", "t", id);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            fail_input(error, "there is no run \"%s\" in %s", id, store->path);
        return NULL;
    }
    key = query_int(&query, 0);
    g_autofree char *first = g_strdup(query_text(&query, 1));
    if (query_row(&query)) {
        fail_input(error, "\"%s\" fits several runs, such as %s and %s", id, first,
                   query_text(&query, 1));
        return NULL;
    }
    return query_end(&query, error) ? runs_get(store, key, error) : NULL;
}

GPtrArray *store_recent_runs(Store *store, const char *model, int limit, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    g_auto(Query) query =
        db_query(store, model ? "recent_runs_of_model" : "recent_runs", "ti", model, (gint64)limit);
    while (query_row(&query)) {
        Run *run = runs_get(store, query_int(&query, 0), error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    return query_end(&query, error) ? g_steal_pointer(&runs) : NULL;
}

GPtrArray *store_run_lessons(Store *store, const char *run, GError **error) {
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func(g_free);
    g_auto(Query) query = db_query(store, "run_lessons", "t", run);
    while (query_row(&query))
        g_ptr_array_add(lessons, g_strdup(query_text(&query, 0)));
    return query_end(&query, error) ? g_steal_pointer(&lessons) : NULL;
}

bool store_next_order(Store *store, gint64 now, gint64 *order, GError **error) {
    return query_run(db_query(store, "next_position", "i", now), order, error);
}

bool store_is_retracted(Store *store, const char *run) {
    gint64 found = 0;
    query_run(db_query(store, "is_retracted", "t", run), &found, NULL);
    return found;
}
