#include "store/contents.h"

#include "base/each.h"
#include "store/compressor.h"
#include "store/db.h"

#include <string.h>

enum { CACHE_SIZE = 8 << 20, LARGEST_CACHED = 256 << 10 };

bool contents_has(Store *store, const char *hash, bool *has, GError **error) {
    gint64 found = 0;
    bool succeeded = query_run(db_query(store, "has_content", "t", hash), &found, error);
    *has = found;
    return succeeded;
}

bool contents_add_hashed(Store *store, const char *hash, GBytes *content, GError **error) {
    bool has = false;
    if (!contents_has(store, hash, &has, error))
        return false;
    if (has)
        return true;
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    g_autoptr(GString) stored = compressor_deflate(store->compressor, data, size, NULL);
    /* As in an SQLite archive, what deflate does not shrink is kept as it is. */
    if (stored->len >= size)
        g_string_append_len(g_string_truncate(stored, 0), data, (gssize)size);
    return query_run(db_query(store, "add_content", "tib", hash, (gint64)size, stored), NULL,
                     error);
}

char *contents_add(Store *store, const void *data, size_t size, GError **error) {
    g_autoptr(GBytes) content = g_bytes_new_static(data, size);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    return contents_add_hashed(store, hash, content, error) ? g_steal_pointer(&hash) : NULL;
}

static GBytes *read_content(Store *store, const Query *row) {
    size_t size = 0;
    gint64 full_size = query_int(row, 0);
    const void *data = query_blob(row, 1, &size);
    if (full_size != (gint64)size)
        return compressor_inflate(store->compressor, data, size, full_size, NULL);
    return g_string_free_to_bytes(g_string_new_len(data, (gssize)size));
}

static void remember(Store *store, const char *hash, GBytes *content) {
    size_t size = g_bytes_get_size(content) + strlen(hash);
    if (size > LARGEST_CACHED)
        return;
    if (store->contents_size + size > CACHE_SIZE) {
        g_hash_table_remove_all(store->contents);
        store->contents_size = 0;
    }
    g_hash_table_insert(store->contents, g_strdup(hash), g_bytes_ref(content));
    store->contents_size += size;
}

GBytes *contents_get(Store *store, const char *hash, GError **error) {
    GBytes *content = hash ? g_hash_table_lookup(store->contents, hash) : NULL;
    if (content)
        return g_bytes_ref(content);
    g_auto(Query) query = db_query(store, "content", "t", hash);
    content = hash && query_row(&query) ? read_content(store, &query) : NULL;
    if (content)
        remember(store, hash, content);
    else if (!hash || query_end(&query, error))
        db_damaged(store, "a stored file is missing or unreadable", error);
    return content;
}

bool contents_add_omission(Store *store, const char *hash, GBytes *summary, GError **error) {
    gsize size = 0;
    const char *data = summary ? g_bytes_get_data(summary, &size) : "";
    g_autoptr(GString) blob = g_string_new_len(data, (gssize)size);
    return query_run(db_query(store, "add_omission", "tb", hash, blob), NULL, error);
}

bool contents_is_omitted(Store *store, const char *hash, GBytes **summary) {
    g_auto(Query) query = db_query(store, "omission", "t", hash);
    if (!query_row(&query))
        return false;
    size_t size = 0;
    const void *data = query_blob(&query, 0, &size);
    if (summary && size)
        *summary = g_bytes_new(data, size);
    return true;
}

void store_set_source_finder(Store *store, SourceFinder finder, void *data) {
    store->find_source = finder;
    store->finder_data = data;
}

static GBytes *load_source(Store *store, const SourceFile *file, GError **error) {
    if (!contents_is_omitted(store, file->hash, NULL))
        return contents_get(store, file->hash, error);
    if (store->find_source)
        return store->find_source(file, store->finder_data, error);
    fail_input(error,
               "the baseline's version of %s is not in the database; import a bundle that has it",
               file->path);
    return NULL;
}

bool store_load_sources(Store *store, Recipe *recipe, GError **error) {
    EACH (SourceFile, file, recipe->files)
        if (!file->content && !(file->content = load_source(store, file, error)))
            return false;
    return true;
}

GBytes *store_omitted_summary(Store *store, const KeptValues *kept) {
    GBytes *summary = NULL;
    contents_is_omitted(store, kept->sha256, &summary);
    return summary;
}

GBytes *store_kept_values(Store *store, const KeptValues *kept, GError **error) {
    return kept->content ? g_bytes_ref(kept->content) : contents_get(store, kept->sha256, error);
}
