/* Sets and counts of 64-bit hashes, kept in a GHashTable's own slots with no allocation for each.
 * Free one with g_hash_table_unref. */
#ifndef GPUREC_DRIFT_TEXT_HASH_COUNTS_H
#define GPUREC_DRIFT_TEXT_HASH_COUNTS_H

#include <glib.h>
#include <stdbool.h>

G_STATIC_ASSERT(sizeof(void *) == sizeof(guint64));

static inline GHashTable *hashes_new(void) {
    return g_hash_table_new(NULL, NULL);
}

static inline void hashes_add(GHashTable *set, guint64 hash) {
    g_hash_table_add(set, GSIZE_TO_POINTER(hash));
}

static inline bool hashes_have(GHashTable *hashes, guint64 hash) {
    return g_hash_table_contains(hashes, GSIZE_TO_POINTER(hash));
}

/* 0 for a hash that isn't there. */
static inline guint64 hashes_count(GHashTable *counts, guint64 hash) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(counts, GSIZE_TO_POINTER(hash)));
}

/* Returns the new count. */
static inline guint64 hashes_increase(GHashTable *counts, guint64 hash, guint64 amount) {
    guint64 count = hashes_count(counts, hash) + amount;
    g_hash_table_insert(counts, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(count));
    return count;
}

#endif
