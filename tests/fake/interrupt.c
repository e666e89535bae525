/* Preloaded into gpurec, this disturbs one step of replacing a file.
 *
 *   INTERRUPT_AT       write, fsync, linkat or rename: the first such call on a file is disturbed
 *   INTERRUPT_SIGNAL   the number of the signal that comes just before it; with none, the call
 *                      fails as on a full disk, and so does each later one
 *   NO_TMPFILE         if set, O_TMPFILE is refused, as on NFS */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns whether the call goes ahead. */
static bool reach(const char *call) {
    static bool sent;
    const char *at = getenv("INTERRUPT_AT"), *number = getenv("INTERRUPT_SIGNAL");
    if (sent || !at || strcmp(at, call) != 0)
        return true;
    if (!number) {
        errno = ENOSPC;
        return false;
    }
    sent = true;
    kill(getpid(), (int)strtol(number, NULL, 10));
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int open(const char *path, int flags, ...) {
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = unnamed || flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (unnamed && getenv("NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size) {
    return file <= STDERR_FILENO || reach("write") ? syscall(SYS_write, file, bytes, size) : -1;
}

int fsync(int file) {
    return reach("fsync") ? (int)syscall(SYS_fsync, file) : -1;
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return reach("linkat") ? (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags) : -1;
}

int rename(const char *from, const char *to) {
    return reach("rename") ? renameat(AT_FDCWD, from, AT_FDCWD, to) : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
