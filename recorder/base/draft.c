#include "base/draft.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STAGING_PREFIX ".gpurec-staging-"

enum { COPY_BYTES = 64 * 1024, IDLE_SECONDS = 3600 };

struct Draft {
    char *path, *staging;
    int file;
    bool named; /* `staging` exists, and is ours to remove */
    mode_t mode;
    bool keeps_mode; /* whatever the umask says */
};

bool files_is_staging_name(const char *name) {
    return g_str_has_prefix(name, STAGING_PREFIX);
}

/* A writer locks its staging file. Where the file system has no locks, only age can tell. */
static bool is_abandoned(int file) {
    if (flock(file, LOCK_SH | LOCK_NB) == 0)
        return true;
    struct stat status;
    return errno != EWOULDBLOCK && fstat(file, &status) == 0 &&
           time(NULL) - status.st_mtime > IDLE_SECONDS;
}

static void remove_abandoned(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!files_is_staging_name(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0)
            continue;
        if (is_abandoned(file))
            unlink(path);
        close(file);
    }
}

static bool cannot_write(const Draft *draft, GError **error) {
    return fail_machine(error, "cannot write %s: %s", draft->path, g_strerror(errno));
}

static bool open_locked(Draft *draft, const char *path, int flags) {
    draft->file = open(path, flags | O_RDWR | O_CLOEXEC, draft->mode);
    if (draft->file < 0)
        return false;
    flock(draft->file, LOCK_EX);
    if (draft->keeps_mode)
        fchmod(draft->file, draft->mode);
    return true;
}

static bool open_named(Draft *draft) {
    draft->named = open_locked(draft, draft->staging, O_CREAT | O_EXCL);
    return draft->named;
}

Draft *draft_new(const char *path, GError **error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    g_autofree char *folder = g_path_get_dirname(path);
    remove_abandoned(folder);
    g_autoptr(Draft) draft = g_new(Draft, 1);
    *draft = (Draft){.path = g_strdup(path),
                     .staging = g_strdup_printf("%s/" STAGING_PREFIX "%08x%08x", folder,
                                                g_random_int(), g_random_int()),
                     .mode = exists ? old.st_mode & 0777 : 0666,
                     .keeps_mode = exists};
    if (open_locked(draft, folder, O_TMPFILE) || open_named(draft))
        return g_steal_pointer(&draft);
    cannot_write(draft, error);
    return NULL;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, bytes + done, size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

bool draft_append(Draft *draft, const char *bytes, size_t size, GError **error) {
    return write_all(draft->file, bytes, size) || cannot_write(draft, error);
}

static bool copy_all(int from, int to) {
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    ssize_t size = 0;
    for (off_t done = 0; (size = pread(from, buffer, COPY_BYTES, done)) > 0; done += size)
        if (!write_all(to, buffer, (size_t)size))
            return false;
    return size == 0 && fsync(to) == 0;
}

/* Linking goes through /proc, which a chroot may lack. The content is then copied. */
static bool give_name(Draft *draft) {
    int unnamed = draft->file;
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", unnamed);
    draft->named = linkat(AT_FDCWD, handle, AT_FDCWD, draft->staging, AT_SYMLINK_FOLLOW) == 0;
    if (draft->named)
        return true;
    bool copied = open_named(draft) && copy_all(unnamed, draft->file);
    int failure = errno;
    close(unnamed);
    errno = failure;
    return copied;
}

static void drop_name(Draft *draft) {
    if (draft->named)
        unlink(draft->staging);
    draft->named = false;
}

static sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

bool draft_publish(Draft *draft, GError **error) {
    if (fsync(draft->file) != 0)
        return cannot_write(draft, error);
    sigset_t before = block_signals();
    bool published = (draft->named || give_name(draft)) && rename(draft->staging, draft->path) == 0;
    if (published)
        draft->named = false;
    else
        cannot_write(draft, error);
    drop_name(draft);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return published;
}

void draft_free(Draft *draft) {
    /* Closed first, or NFS would keep the file under yet another hidden name. */
    if (draft->file >= 0)
        close(draft->file);
    drop_name(draft);
    g_free(draft->staging);
    g_free(draft->path);
    g_free(draft);
}

bool files_replace(const char *path, const char *content, gssize size, GError **error) {
    sigset_t before = block_signals();
    Draft *draft = draft_new(path, error);
    bool replaced =
        draft && draft_append(draft, content, size < 0 ? strlen(content) : (size_t)size, error) &&
        draft_publish(draft, error);
    g_clear_pointer(&draft, draft_free);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return replaced;
}
