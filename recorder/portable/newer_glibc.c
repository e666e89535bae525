/* Functions that glibc 2.28 lacks, and that code compiled against a newer glibc's headers calls:
 * the recorder's own objects, and the distribution's static libraries. Only `make portable` links
 * this. If that link reports an undefined function, it belongs here. */
#include <fcntl.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The C name differs from the symbol, since the headers may declare or redirect that. */
#define SUPPLY(type, symbol, ...)                                                                  \
    type supplied_##symbol(__VA_ARGS__) __asm__(#symbol);                                          \
    type supplied_##symbol(__VA_ARGS__)

/* glibc 2.33. On 64-bit machines, its struct stat is the kernel's. */
_Static_assert(sizeof(long) == 8, "the portable build is for 64-bit machines");

#define SUPPLY_STAT(suffix)                                                                        \
    SUPPLY(int, fstatat##suffix, int folder, const char *path, void *status, int flags) {          \
        return (int)syscall(SYS_newfstatat, folder, path, status, flags);                          \
    }                                                                                              \
    SUPPLY(int, stat##suffix, const char *path, void *status) {                                    \
        return supplied_fstatat(AT_FDCWD, path, status, 0);                                        \
    }                                                                                              \
    SUPPLY(int, lstat##suffix, const char *path, void *status) {                                   \
        return supplied_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);                      \
    }                                                                                              \
    SUPPLY(int, fstat##suffix, int file, void *status) {                                           \
        return (int)syscall(SYS_fstat, file, status);                                              \
    }
SUPPLY_STAT()
SUPPLY_STAT(64)

/* glibc 2.34. Before Linux 5.9 it fails with ENOSYS, which GLib expects. */
SUPPLY(int, close_range, unsigned first, unsigned last, int flags) {
    enum { CLOSE_RANGE = 436 }; /* on every architecture, and not in older headers */
    return (int)syscall(CLOSE_RANGE, first, last, flags);
}

/* glibc 2.38. These differ from the older functions only in reading "0b" as a binary prefix. */
#define SUPPLY_STRTO(type, name)                                                                   \
    type older_##name(const char *, char **, int) __asm__(#name);                                  \
    SUPPLY(type, __isoc23_##name, const char *text, char **end, int base) {                        \
        return older_##name(text, end, base);                                                      \
    }                                                                                              \
    type older_##name##_l(const char *, char **, int, void *) __asm__(#name "_l");                 \
    SUPPLY(type, __isoc23_##name##_l, const char *text, char **end, int base, void *locale) {      \
        return older_##name##_l(text, end, base, locale);                                          \
    }
SUPPLY_STRTO(long, strtol)
SUPPLY_STRTO(long long, strtoll)
SUPPLY_STRTO(unsigned long, strtoul)
SUPPLY_STRTO(unsigned long long, strtoull)

#define SUPPLY_SCAN(name)                                                                          \
    int older_v##name(const void *, const char *, va_list) __asm__("__isoc99_v" #name);            \
    SUPPLY(int, __isoc23_##name, const void *source, const char *format, ...) {                    \
        va_list places;                                                                            \
        va_start(places, format);                                                                  \
        int count = older_v##name(source, format, places);                                         \
        va_end(places);                                                                            \
        return count;                                                                              \
    }
SUPPLY_SCAN(sscanf)
SUPPLY_SCAN(fscanf)

/* glibc 2.38. */
SUPPLY(size_t, strlcpy, char *to, const char *from, size_t room) {
    size_t length = __builtin_strlen(from);
    if (room) {
        size_t copied = length < room ? length : room - 1;
        __builtin_memcpy(to, from, copied);
        to[copied] = '\0';
    }
    return length;
}

SUPPLY(size_t, strlcat, char *to, const char *from, size_t room) {
    const char *end = __builtin_memchr(to, '\0', room);
    size_t used = end ? (size_t)(end - to) : room;
    return used + supplied_strlcpy(to + used, from, room - used);
}
