/* The build cache: a folder for each key, which appears whole or not at all.
 *
 *   tree/     the sources and all that the build made of them
 *   log       what the compilers printed
 *   headers   the size and time of each header that was read from outside the tree */
#ifndef GPUREC_EXECUTE_CACHE_H
#define GPUREC_EXECUTE_CACHE_H

#include "base/error.h"

/* The entry's folder, which need not exist. The caller frees it. */
char *cache_entry(const char *cache, const char *key);

/* Whether the entry exists; it then counts as used today. */
bool cache_touch(const char *entry);

/* Whether its headers from outside are as they were. */
bool cache_is_current(const char *entry);

/* Turns a draft, with its tree, into the entry. `dependencies` is what gcc wrote for make. */
bool cache_publish(const char *draft, const char *entry, const char *log, const char *dependencies,
                   GError **error);

/* Removes entries unused for 30 days, and drafts that a killed recorder left. */
void cache_prune(const char *cache);

#endif
