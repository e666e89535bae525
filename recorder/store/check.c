/* Looking for damage: in SQLite's own structures, then in what gpurec keeps in them. */
#include "store/contents.h"
#include "store/rows.h"

static bool check_structure(Store *store, GError **error) {
    g_auto(Query) query = db_query(store, "first_fault", "");
    return query_row(&query) ? db_damaged(store, query_text(&query, 0), error)
                             : query_end(&query, error);
}

static bool check_contents(Store *store, GError **error) {
    g_auto(Query) query = db_query(store, "content_hashes", "");
    while (query_row(&query)) {
        g_autoptr(GBytes) content = contents_get(store, query_text(&query, 0), error);
        if (!content)
            return false;
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
        if (g_strcmp0(hash, query_text(&query, 0)) != 0)
            return db_damaged(store, "a stored file does not match its hash", error);
    }
    return query_end(&query, error);
}

static bool check_results(Store *store, GError **error) {
    g_auto(Query) query = db_query(store, "find_all_results", "");
    while (query_row(&query)) {
        Result *result = results_get(store, query_int(&query, 0), error);
        if (!result)
            return false;
        result_free(result);
    }
    return query_end(&query, error);
}

bool store_check(Store *store, GError **error) {
    return check_structure(store, error) && check_contents(store, error) &&
           check_results(store, error);
}
