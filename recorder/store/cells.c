/* Cells, and the ids of lessons. */
#include "store/rows.h"

bool cells_add(Store *store, const char *lesson_id, const char *name, const char *model,
               gint64 *key, GError **error) {
    if (!query_run(db_query(store, "cell_key", "tt", lesson_id, model), key, error))
        return false;
    if (*key)
        return true;
    bool added = query_run(db_query(store, "add_cell", "ttt", lesson_id, model, name), NULL, error);
    *key = sqlite3_last_insert_rowid(store->db);
    return added;
}

/* The name's own id may have gone along with a lesson that was renamed. */
static char *unused_id(Store *store, const char *name, GError **error) {
    for (int attempt = 1;; attempt++) {
        g_autofree char *seed = g_strdup_printf("%s\n%d", name, attempt);
        g_autofree char *id = lesson_id_for(attempt == 1 ? name : seed);
        gint64 taken = 0;
        if (!query_run(db_query(store, "is_lesson_id", "t", id), &taken, error))
            return NULL;
        if (!taken)
            return g_steal_pointer(&id);
    }
}

char *store_lesson_id(Store *store, const char *name, GError **error) {
    g_auto(Query) query = db_query(store, "lesson_id", "t", name);
    if (query_row(&query) && query_text(&query, 0))
        return g_strdup(query_text(&query, 0));
    return query_end(&query, error) ? unused_id(store, name, error) : NULL;
}

bool store_run_as_of(Store *store, const Cell *cell, const char *night, char **run,
                     GError **error) {
    g_auto(Query) query = db_query(store, "run_as_of", "ttt", cell->lesson_id, cell->model, night);
    *run = query_row(&query) ? g_strdup(query_text(&query, 0)) : NULL;
    return query_end(&query, error);
}

static void cell_free(void *data) {
    Cell *cell = data;
    g_free(cell->lesson);
    g_free(cell->lesson_id);
    g_free(cell->model);
    g_free(cell->latest_run);
    g_free(cell->baseline_run);
    g_free(cell);
}

GPtrArray *store_cells(Store *store, const char *model, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(cell_free);
    g_auto(Query) query = db_query(store, "cells", "t", model);
    while (query_row(&query)) {
        int kind = name_index(run_kind_names, query_text(&query, 2));
        Cell *cell = g_new(Cell, 1);
        *cell = (Cell){g_strdup(query_text(&query, 0)), g_strdup(query_text(&query, 5)),
                       g_strdup(query_text(&query, 1)), MAX(kind, 0),
                       g_strdup(query_text(&query, 3)), g_strdup(query_text(&query, 4))};
        g_ptr_array_add(cells, cell);
        if (kind < 0 || !cell->lesson || !cell->lesson_id || !cell->model || !cell->latest_run) {
            db_damaged(store, "a cell is unreadable", error);
            return NULL;
        }
    }
    return query_end(&query, error) ? g_steal_pointer(&cells) : NULL;
}
