/* Files and folders. Returned strings and bytes belong to the caller. */
#ifndef GPUREC_BASE_FILES_H
#define GPUREC_BASE_FILES_H

#include "base/error.h"

/* The whole file, followed by a NUL that its size doesn't count. */
GBytes *files_read(const char *path, GError **error);

/* Makes the folder and its parents. */
bool files_make_folder(const char *path, GError **error);

/* Writes a scratch file, making its folder. Not atomic. */
bool files_write(const char *path, GBytes *content, bool executable, GError **error);

/* Replaces a file all at once, keeping its mode. A `size` of -1 means NUL-terminated.
 *
 * The calling thread takes no signal meanwhile, so with one thread only KILL or a crash of the
 * machine can cut it short. base/draft.h says what that can leave behind. */
bool files_replace(const char *path, const char *content, gssize size, GError **error);

bool files_is_staging_name(const char *name);

/* Copies the files, folders and links under `from` into `to`. */
bool files_copy_tree(const char *from, const char *to, GError **error);

/* Likewise, one file, folder or link. */
bool files_copy_entry(const char *from, const char *to, GError **error);

/* The way from `folder` to `path`, going by their names alone. Both are absolute. */
char *files_relative_path(const char *path, const char *folder);

/* Removes what it can, read-only folders too, and follows no link. */
void files_remove_tree(const char *path);

/* Renames a finished staging folder to `path`. Where another process got there first, theirs stays.
 */
bool files_publish_folder(const char *staging, const char *path, GError **error);

/* Where builds, the tracer and the host back end are kept. All of it can be made again. */
char *files_cache_folder(void);

/* A folder that is removed when its g_autoptr goes out of scope. */
typedef char TempFolder;
TempFolder *temp_folder_new(const char *parent, GError **error);
void temp_folder_free(TempFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TempFolder, temp_folder_free)

#endif
