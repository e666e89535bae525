/* /dev/random and /dev/urandom. The program holds the real device, however it opened it, and what
 * it reads from there is overwritten. */
#include "next.h"
#include "scope.h"
#include "sequence.h"

#include <execinfo.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum { MAX_FRAMES = 16 };

static bool is_random_device(int file) {
    struct stat status;
    return fstat(file, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

/* Whoever called into libstdc++, from which `caller` is the way out. */
static const void *behind_libstdcxx(const void *caller) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES), at = 0;
    while (at < count && frames[at] != caller)
        at++;
    while (at < count && scope_in_libstdcxx(frames[at]))
        at++;
    return at < count ? frames[at] : caller;
}

static bool is_pinned_read(const void *caller, int file) {
    if (!scope_is_fixed())
        return false;
    if (scope_in_libstdcxx(caller))
        return is_random_device(file) && scope_fixes(behind_libstdcxx(caller));
    return scope_fixes(caller) && is_random_device(file);
}

static ssize_t after_read(const void *caller, int file, void *buffer, ssize_t count) {
    if (count > 0 && is_pinned_read(caller, file))
        sequence_fill(buffer, count);
    return count;
}

REPLACE(ssize_t, read, int file, void *buffer, size_t size) {
    return after_read(CALLER, file, buffer, NEXT(read)(file, buffer, size));
}

REPLACE(ssize_t, __read_chk, int file, void *buffer, size_t size, size_t room) {
    return after_read(CALLER, file, buffer, NEXT(__read_chk)(file, buffer, size, room));
}

static ssize_t read_sequence(void *device, char *buffer, size_t size) {
    (void)device;
    sequence_fill(buffer, size);
    return (ssize_t)size;
}

static int close_device(void *device) {
    return fclose(device);
}

/* stdio reads within libc, unseen, so the program gets another stream, which owns the real one. */
static FILE *after_open(const void *caller, FILE *device, const char *mode) {
    if (!device || mode[0] != 'r' || !scope_fixes(caller) || !is_random_device(fileno(device)))
        return device;
    cookie_io_functions_t functions = {.read = read_sequence, .close = close_device};
    FILE *stream = fopencookie(device, "r", functions);
    if (!stream)
        return device;
    stream->_fileno = fileno(device); /* for read(fileno(stream), ...) */
    return stream;
}

REPLACE(FILE *, fopen, const char *path, const char *mode) {
    return after_open(CALLER, NEXT(fopen)(path, mode), mode);
}

REPLACE(FILE *, fopen64, const char *path, const char *mode) {
    return after_open(CALLER, NEXT(fopen64)(path, mode), mode);
}

REPLACE(FILE *, fdopen, int file, const char *mode) {
    return after_open(CALLER, NEXT(fdopen)(file, mode), mode);
}
