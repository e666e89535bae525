#include "maps.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Read by bare system calls: libc's read is replaced, and its thread could be cancelled there. */
typedef struct {
    long file, at, size;
    char bytes[1024];
} Reader;

static int next_byte(Reader *reader) {
    if (reader->at == reader->size) {
        reader->size = syscall(SYS_read, reader->file, reader->bytes, sizeof reader->bytes);
        reader->at = 0;
    }
    return reader->size > 0 ? (unsigned char)reader->bytes[reader->at++] : -1;
}

/* A line that is too long loses its end. */
static bool next_line(Reader *reader, char *line, size_t size) {
    size_t length = 0;
    int byte;
    while ((byte = next_byte(reader)) >= 0 && byte != '\n')
        if (length + 1 < size)
            line[length++] = (char)byte;
    line[length] = '\0';
    return byte >= 0;
}

static bool covers(const char *line, uintptr_t address) {
    char *dash;
    uintptr_t start = strtoul(line, &dash, 16);
    return *dash == '-' && start <= address && address < strtoul(dash + 1, NULL, 16);
}

static void keep_path(char *line) {
    const char *path = strchrnul(line, '/');
    memmove(line, path, strlen(path) + 1);
}

bool maps_find(const void *address, char *path, size_t size) {
    int saved = errno;
    Reader reader = {.file =
                         syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC)};
    bool found = false;
    while (!found && next_line(&reader, path, size))
        found = covers(path, (uintptr_t)address);
    keep_path(path);
    if (reader.file >= 0)
        syscall(SYS_close, reader.file);
    errno = saved;
    return found;
}
