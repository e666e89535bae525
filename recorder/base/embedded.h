/* Files compiled into the binary: SQL, page shells, the tracer and the host back end.
 * Paths are those of the repository, such as "db/queries/runs.sql". */
#ifndef GPUREC_BASE_EMBEDDED_H
#define GPUREC_BASE_EMBEDDED_H

#include <glib.h>

typedef struct {
    const char *path;
    const char *text;
} EmbeddedFile;

/* Sorted by path; ends with a NULL path. Made by scripts/embed. */
extern const EmbeddedFile embedded_files[];

/* The prefixes of the files that the host back end is built from. */
extern const char *const embedded_host_backend[];

/* The file's text, which is never freed. Asking for a path that is not there is a bug. */
const char *embedded_text(const char *path);

/* A short hash of the files whose paths start with one of `prefixes` (NULL-terminated).
 * The caller frees it. */
char *embedded_digest(const char *const *prefixes);

/* Writes those files into a folder of `cache` named after that hash, unless it is there already.
 * The caller frees its path. */
char *embedded_extract(const char *cache, const char *const *prefixes, GError **error);

#endif
