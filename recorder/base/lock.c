#include "base/lock.h"

#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAIT_SECONDS = 600, MOST_BUSY_SECONDS = 86400, RETRY_US = 50 * 1000 };

struct Lock {
    int descriptor;
};

static Lock *lock_of(int descriptor) {
    return g_memdup2(&(Lock){descriptor}, sizeof(Lock));
}

bool lock_patience(double *seconds, GError **error) {
    const char *text = g_getenv("GPUREC_BUSY_SECONDS");
    char *end = NULL;
    if (text && *text)
        *seconds = g_ascii_strtod(text, &end);
    return ((!end || !*end) && *seconds >= 0 && *seconds <= MOST_BUSY_SECONDS) ||
           fail_input(error, "GPUREC_BUSY_SECONDS must be a number from 0 to %d, not \"%s\"",
                      MOST_BUSY_SECONDS, text);
}

/* The file itself, or else a nameless one in the nearest folder that exists. */
static int open_on_file_system_of(const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return open(path, O_RDONLY | O_CLOEXEC);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_file_test(folder, G_FILE_TEST_EXISTS) && !g_str_equal(folder, path))
        return open_on_file_system_of(folder);
    g_autofree char *name = g_build_filename(folder, ".gpurec-lock-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        unlink(name);
    return descriptor;
}

bool lock_check_database(const char *path, GError **error) {
    int descriptor = open_on_file_system_of(path);
    if (descriptor < 0) /* whoever opens it will say why */
        return true;
    int fault = fcntl(descriptor, F_GETLK, &(struct flock){.l_type = F_RDLCK}) == 0 ? 0 : errno;
    close(descriptor);
    return (fault != ENOLCK && fault != ENOSYS && fault != EOPNOTSUPP) ||
           fail_machine(error,
                        "the file system of the database %s has no locks (%s); name a file on a "
                        "local disk with --db, or have it mounted with locks",
                        path, g_strerror(fault));
}

static bool wait_for(const Lock *lock, const char *what, GError **error) {
    double seconds = WAIT_SECONDS;
    if (!lock_patience(&seconds, error))
        return false;
    gint64 start = g_get_monotonic_time();
    for (bool told = false; flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0; told = true) {
        if (errno != EWOULDBLOCK) { /* no reason to lose the night */
            say_aside("Nothing keeps another gpurec from using %s: the lock's file system has no "
                      "locks (%s).\n",
                      what, g_strerror(errno));
            return true;
        }
        if (process_interrupt())
            return fail_machine(error, "interrupted");
        if ((double)(g_get_monotonic_time() - start) > seconds * G_USEC_PER_SEC)
            return fail_machine(error,
                                "another gpurec has been using %s for %g s; try again when it "
                                "has finished",
                                what, seconds);
        if (!told)
            say_aside("Waiting for another gpurec, which is using %s.\n", what);
        g_usleep(RETRY_US);
    }
    return true;
}

Lock *lock_take(const char *path, const char *what, GError **error) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EACCES) /* another user's */
        descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) {
        fail_machine(error, "cannot make the lock %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Lock) lock = lock_of(descriptor);
    return wait_for(lock, what, error) ? g_steal_pointer(&lock) : NULL;
}

void lock_release(Lock *lock) {
    close(lock->descriptor);
    g_free(lock);
}

void lock_write_note(Lock *lock, const char *note) {
    if (ftruncate(lock->descriptor, 0) != 0 || pwrite(lock->descriptor, note, strlen(note), 0) < 0)
        g_debug("no note left: %s", g_strerror(errno));
}

static Lock *try_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_autoptr(Lock) lock = descriptor < 0 ? NULL : lock_of(descriptor);
    return lock && flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? g_steal_pointer(&lock) : NULL;
}

static void sweep(const char *parent) {
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        g_autoptr(Lock) abandoned = try_folder(path);
        if (abandoned)
            files_remove_tree(path);
    }
}

TempFolder *scratch_claim(Lock **lock, GError **error) {
    g_autofree char *name = g_strdup_printf("gpurec-%u", getuid());
    g_autofree char *temporary = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *parent = g_build_filename(temporary, name, NULL);
    struct stat status;
    mkdir(parent, 0700);
    if (lstat(parent, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != getuid()) {
        fail_machine(error, "cannot make %s a folder of your own; set TMPDIR to another place",
                     parent);
        return NULL;
    }
    /* Held while a new folder is not yet locked, so that no sweep takes it for abandoned. */
    g_autofree char *door_path = g_build_filename(parent, "lock", NULL);
    g_autoptr(Lock) door = lock_take(door_path, parent, error);
    if (!door)
        return NULL;
    sweep(parent);
    TempFolder *folder = temp_folder_new(parent, error);
    *lock = folder ? try_folder(folder) : NULL;
    return folder;
}
