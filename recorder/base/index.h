/* Items by a key that several may share. Keys and items are borrowed. */
#ifndef GPUREC_BASE_INDEX_H
#define GPUREC_BASE_INDEX_H

#include <glib.h>

typedef GHashTable Index;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, g_hash_table_unref)

Index *index_new(void);
void index_add(Index *index, const char *key, void *item);
/* The items with this key, in the order of their adding; maybe none. Borrowed. */
const GPtrArray *index_find(Index *index, const char *key);

#endif
