#include "base/index.h"

Index *index_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void index_add(Index *index, const char *key, void *item) {
    GPtrArray *items = g_hash_table_lookup(index, key);
    if (!items)
        g_hash_table_insert(index, (char *)key, items = g_ptr_array_new());
    g_ptr_array_add(items, item);
}

const GPtrArray *index_find(Index *index, const char *key) {
    static const GPtrArray none;
    const GPtrArray *items = g_hash_table_lookup(index, key);
    return items ? items : &none;
}
