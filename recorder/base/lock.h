/* Locks between recorders. They are flocks, so a crash leaves none behind. */
#ifndef GPUREC_BASE_LOCK_H
#define GPUREC_BASE_LOCK_H

#include "base/files.h"

typedef struct Lock Lock;

/* Replaces `*seconds`, how long to wait for a lock, where $GPUREC_BUSY_SECONDS is set. */
bool lock_patience(double *seconds, GError **error);

/* Fails if the file system of `path`, which need not exist, lacks the locks that SQLite takes.
 * SQLite would wait as for a busy file. This drops the process's own locks on the file, so call it
 * outside any transaction. */
bool lock_check_database(const char *path, GError **error);

/* Waits up to ten minutes ($GPUREC_BUSY_SECONDS), saying that `what` is in use. */
Lock *lock_take(const char *path, const char *what, GError **error);
void lock_release(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_release)

/* Leaves a note in the lock's file for its next holder; "" wipes it. */
void lock_write_note(Lock *lock, const char *note);

/* A new folder in TMPDIR, which `*lock` marks as in use. It removes those that are not. */
TempFolder *scratch_claim(Lock **lock, GError **error);

#endif
