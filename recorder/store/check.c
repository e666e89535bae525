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

/* Checks some results after the key `*last`, and moves it on. */
static bool check_some_results(Store *store, gint64 *last, GError **error) {
    g_auto(Query) query = db_query(store, "find_next_results", "i", *last);
    while (query_row(&query)) {
        *last = query_int(&query, 0);
        Result *result = results_get(store, *last, error);
        if (!result)
            return false;
        result_free(result);
    }
    return query_end(&query, error);
}

/* In batches, so that a night can save its results in between. */
static bool check_results(Store *store, GError **error) {
    for (gint64 before = -1, last = 0; last > before;) {
        before = last;
        if (!check_some_results(store, &last, error))
            return false;
    }
    return true;
}

bool store_check(Store *store, GError **error) {
    return check_structure(store, error) && check_contents(store, error) &&
           check_results(store, error);
}
