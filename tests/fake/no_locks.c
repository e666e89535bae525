/* Preloaded into gpurec, this refuses every lock with the error number in NO_LOCKS. NFS with no
 * lock daemon gives ENOLCK, and Lustre without the option flock gives ENOSYS. With ONLY_FLOCK set,
 * SQLite's locks still work, as where only TMPDIR lacks them. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(void) {
    const char *number = getenv("NO_LOCKS");
    errno = number ? (int)strtol(number, NULL, 10) : ENOLCK;
    return -1;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int flock(int file, int operation) {
    (void)file, (void)operation;
    return refuse();
}

int fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if ((command == F_GETLK || command == F_SETLK || command == F_SETLKW) && !getenv("ONLY_FLOCK"))
        return refuse();
    return (int)syscall(SYS_fcntl, file, command, argument);
}

int fcntl64(int file, int command, ...) __attribute__((alias("fcntl")));
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
