/* Bytes stored once, under their SHA-256. What is returned belongs to the caller. */
#ifndef GPUREC_STORE_CONTENTS_H
#define GPUREC_STORE_CONTENTS_H

#include "store/store.h"

/* Adds the bytes unless they are there, and returns their hash. */
char *contents_add(Store *store, const void *data, size_t size, GError **error);
/* The same, where the hash is known. */
bool contents_add_hashed(Store *store, const char *hash, GBytes *content, GError **error);

bool contents_has(Store *store, const char *hash, bool *has, GError **error);

/* Notes that this content was left out. `summary` may be NULL. */
bool contents_add_omission(Store *store, const char *hash, GBytes *summary, GError **error);
/* Whether it was, and has not arrived since. `summary` may be NULL, and so may what it gets. */
bool contents_is_omitted(Store *store, const char *hash, GBytes **summary);

/* Followed by an uncounted NUL. A hash that is not there means a damaged database. */
GBytes *contents_get(Store *store, const char *hash, GError **error);

#endif
