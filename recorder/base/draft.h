/* Replaces a file all at once, with content that is written piece by piece.
 *
 *     g_autoptr(Draft) draft = draft_new(path, error);
 *     draft_append(draft, ...);        any number of times
 *     draft_publish(draft, error);     only now does `path` change; it keeps its mode
 *
 * A draft has no name until it is published, so a process that dies leaves nothing behind. There
 * are two exceptions, which leave a hidden staging file: KILL just before the rename, and any death
 * on a file system with no O_TMPFILE, such as NFS. The next draft in that folder removes it.
 *
 * For content that is in memory already, files_replace does all three steps. */
#ifndef GPUREC_BASE_DRAFT_H
#define GPUREC_BASE_DRAFT_H

#include "base/error.h"

typedef struct Draft Draft;

/* The folder of `path` must exist. */
Draft *draft_new(const char *path, GError **error);
bool draft_append(Draft *draft, const char *bytes, size_t size, GError **error);
bool draft_publish(Draft *draft, GError **error);
/* Discards the draft unless it was published. */
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

#endif
