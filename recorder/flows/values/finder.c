#include "flows/values/finder.h"

#include "base/each.h"
#include "base/files.h"
#include "execute/value_cache.h"

#include <unistd.h>

struct ValueFinder {
    Store *store;
    char *folder;
    GHashTable *whole, *summaries; /* a digest -> its KeptValues */
};

ValueFinder *value_finder_new(Store *store, const char *folder) {
    g_autofree char *cache = files_cache_folder();
    ValueFinder finder = {store, folder ? g_strdup(folder) : value_cache_folder(cache),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_hash_table_new(g_str_hash, g_str_equal)};
    return g_memdup2(&finder, sizeof finder);
}

void value_finder_free(ValueFinder *finder) {
    g_free(finder->folder);
    g_hash_table_unref(finder->whole);
    g_hash_table_unref(finder->summaries);
    g_free(finder);
}

void value_finder_add_kept(ValueFinder *finder, const Result *result) {
    EACH (KeptValues, kept, result->kept)
        g_hash_table_insert(kept->is_summary ? finder->summaries : finder->whole, kept->digest,
                            kept);
}

static GBytes *load_kept(const ValueFinder *finder, GHashTable *table, const Copy *copy) {
    const KeptValues *kept = g_hash_table_lookup(table, copy->digest);
    return kept && (kept->content || finder->store) ? store_kept_values(finder->store, kept, NULL)
                                                    : NULL;
}

static bool read_file(void *file, gint64 offset, size_t size, void *to) {
    for (ssize_t got = 0; size; size -= (size_t)got, offset += got, to = (char *)to + got)
        if ((got = pread(GPOINTER_TO_INT(file), to, size, offset)) <= 0)
            return false;
    return true;
}

void open_values_clear(OpenValues *values) {
    if (values->source.read == read_file)
        close(GPOINTER_TO_INT(values->source.context));
    g_clear_pointer(&values->kept, g_bytes_unref);
    values->source = (ValueSource){0};
}

bool value_finder_open(const ValueFinder *finder, const Copy *copy, OpenValues *values) {
    int file = value_cache_open(finder->folder, copy);
    if (file >= 0) {
        values->source = (ValueSource){copy->bytes, read_file, GINT_TO_POINTER(file)};
        return true;
    }
    g_autoptr(GBytes) kept = load_kept(finder, finder->whole, copy);
    if (!kept || (gint64)g_bytes_get_size(kept) != copy->bytes)
        return false;
    values->source = value_source_of(kept);
    values->kept = g_steal_pointer(&kept);
    return true;
}

GBytes *value_finder_read(const ValueFinder *finder, const Copy *copy) {
    g_auto(OpenValues) values = {0};
    if (!value_finder_open(finder, copy, &values))
        return NULL;
    size_t size = (size_t)copy->bytes;
    g_autofree char *content = g_malloc0(size + 1);
    return !size || values.source.read(values.source.context, 0, size, content)
               ? g_bytes_new_take(g_steal_pointer(&content), size)
               : NULL;
}

GBytes *value_finder_summary(const ValueFinder *finder, const Copy *copy) {
    const KeptValues *whole = g_hash_table_lookup(finder->whole, copy->digest);
    GBytes *summary = load_kept(finder, finder->summaries, copy);
    return summary || !whole || !finder->store ? summary
                                               : store_omitted_summary(finder->store, whole);
}
