/* Runs that no longer count. */
#include "store/record_json.h"
#include "store/rows.h"

bool store_add_retraction(Store *store, const Retraction *retraction, bool *added, GError **error) {
    g_autofree char *facts = record_json_text(record_to_json(&retraction_layout, retraction));
    if (!db_is_writing(store, error) ||
        !query_run(db_query(store, "add_retraction", "tt", retraction->run, facts), NULL, error))
        return false;
    bool is_new = sqlite3_changes(store->db);
    if (added)
        *added = is_new;
    return !is_new || heads_retract(store, retraction->run, error);
}

GPtrArray *store_retractions(Store *store, const char *run, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)retraction_free);
    g_auto(Query) query = db_query(store, "retractions", "t", run);
    while (query_row(&query)) {
        Retraction *retraction = g_new0(Retraction, 1);
        g_ptr_array_add(found, retraction);
        if (!db_read_json(store, &retraction_layout, query_text(&query, 0), retraction, error))
            return NULL;
    }
    return query_end(&query, error) ? g_steal_pointer(&found) : NULL;
}
