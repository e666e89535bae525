/* The build cache: a folder for each key, which appears whole or not at all.
 *
 *   tree/     the sources and all that the build made of them
 *   log       what the compilers printed
 *   headers   the size and time of each header and library that was read from outside the cache
 *   cmake     for a CMake build, its commands and how to run it
 *
 * Get the entry's path from cache_entry, and use it if cache_touch and cache_is_current both hold.
 * Otherwise build in a TempFolder beside it, and pass that to cache_publish. Several recorders may
 * share one cache. */
#ifndef GPUREC_EXECUTE_CACHE_H
#define GPUREC_EXECUTE_CACHE_H

#include "base/error.h"

/* The entry's folder, which need not exist; for a NULL key, the folder of all entries.
 * The caller frees it. */
char *cache_entry(const char *cache, const char *key);

/* Whether the entry exists; it then counts as used today. */
bool cache_touch(const char *entry);

/* Whether its headers and libraries from outside are as they were. */
bool cache_is_current(const char *entry);

/* Writes the folder's `headers`, from paths as gcc writes them for make. */
bool cache_note_dependencies(const char *folder, const char *dependencies, GError **error);

/* Turns a staging folder, with its tree, into the entry. */
bool cache_publish(const char *staging, const char *entry, const char *log,
                   const char *dependencies, GError **error);

/* Removes entries unused for 30 days, and staging folders that a killed recorder left. */
void cache_prune(const char *cache);

#endif
