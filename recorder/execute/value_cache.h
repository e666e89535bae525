/* The value cache: the contents of results and written files, each in a file named after its XXH3.
 *
 * The tracer and the host back end add to it while a lesson runs, and value_cache_add adds files.
 * Nothing depends on a file being there, and several recorders may share the folder. */
#ifndef GPUREC_EXECUTE_VALUE_CACHE_H
#define GPUREC_EXECUTE_VALUE_CACHE_H

#include "model/sample.h"

/* The folder within gpurec's cache. The caller frees it. */
char *value_cache_folder(const char *cache);

/* A descriptor of the data, checked against its digest, or -1. The caller closes it. */
int value_cache_open(const char *folder, const Copy *copy);

/* The digest of the file at `path`, or NULL where it can't be read. Unless `folder` is NULL, its
 * content is added there. The caller frees the digest. */
char *value_cache_add(const char *folder, const char *path);

/* Removes what was unused for 30 days, and then the least recently used down to 8 GiB. */
void value_cache_prune(const char *folder);

#endif
