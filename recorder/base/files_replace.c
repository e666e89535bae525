/* files_replace: the new content goes to a staging file, which is then renamed to the target. */
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_PREFIX ".gpurec-staging-"

typedef struct {
    const char *content;
    size_t size;
    mode_t mode;
    bool keeps_mode; /* whatever the umask says */
} NewFile;

bool files_is_staging_name(const char *name) {
    return g_str_has_prefix(name, STAGING_PREFIX);
}

/* A writer locks its staging file, so one that is not locked was left by a killed process. */
static void remove_if_abandoned(const char *path) {
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    if (flock(file, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        unlink(path);
    close(file);
}

static void remove_abandoned(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!files_is_staging_name(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        remove_if_abandoned(path);
    }
}

static bool lock_and_fill(int file, const NewFile *wanted) {
    flock(file, LOCK_EX);
    if (wanted->keeps_mode)
        fchmod(file, wanted->mode);
    for (size_t done = 0; done < wanted->size;) {
        ssize_t written = write(file, wanted->content + done, wanted->size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return fsync(file) == 0;
}

/* The file gets its name only once it is whole. Returns its descriptor, or -1 with nothing left:
 * NFS has no O_TMPFILE, and a chroot may have no /proc. */
static int stage_unnamed(const char *folder, const char *staging, const NewFile *wanted) {
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, wanted->mode);
    if (file < 0)
        return -1;
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file);
    if (lock_and_fill(file, wanted) &&
        linkat(AT_FDCWD, handle, AT_FDCWD, staging, AT_SYMLINK_FOLLOW) == 0)
        return file;
    close(file);
    return -1;
}

/* Returns 0 or an errno. */
static int stage_and_rename(const char *folder, const char *path, const NewFile *wanted) {
    g_autofree char *staging =
        g_strdup_printf("%s/" STAGING_PREFIX "%08x%08x", folder, g_random_int(), g_random_int());
    int file = stage_unnamed(folder, staging, wanted);
    bool filled = file >= 0;
    if (!filled &&
        (file = open(staging, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, wanted->mode)) < 0)
        return errno;
    int failure = (filled || lock_and_fill(file, wanted)) && rename(staging, path) == 0 ? 0 : errno;
    close(file);
    if (failure)
        unlink(staging);
    return failure;
}

bool files_replace(const char *path, const char *content, gssize size, GError **error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    NewFile wanted = {content, size < 0 ? strlen(content) : (size_t)size,
                      exists ? old.st_mode & 0777 : 0666, exists};
    g_autofree char *folder = g_path_get_dirname(path);
    remove_abandoned(folder);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int failure = stage_and_rename(folder, path, &wanted);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || fail_machine(error, "cannot write %s: %s", path, g_strerror(failure));
}
