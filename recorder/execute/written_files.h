/* Finding the files that a lesson wrote in its scratch copy.
 *
 *     before = written_files_mark(root);     once the copy is made
 *     the run
 *     written_files_list(before, root, folder, values, sample->files);
 *
 * Hidden files, programs, core dumps and Python's caches are no results, and are left out. */
#ifndef GPUREC_EXECUTE_WRITTEN_FILES_H
#define GPUREC_EXECUTE_WRITTEN_FILES_H

#include "model/sample.h"

/* What is under `root` now. The caller frees the table. */
GHashTable *written_files_mark(const char *root);

/* Adds a Copy to `files` for each file that is new or changed, with its path from `folder`.
 * Unless `values` is NULL, their contents go into that value cache. */
void written_files_list(GHashTable *before, const char *root, const char *folder,
                        const char *values, GPtrArray *files);

#endif
