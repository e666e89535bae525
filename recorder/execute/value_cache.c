#include "execute/value_cache.h"

#include "base/each.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>

enum { PIECE_BYTES = 256 << 10, NAME_DIGITS = 16, MOST_FILES = 100 * 1000 };
enum { DAY_SECONDS = 24 * 60 * 60, KEEP_DAYS = 30 };
static const gint64 most_bytes = (gint64)8 << 30, least_free_bytes = 256 << 20;

char *value_cache_folder(const char *cache) {
    return g_build_filename(cache, "values", NULL);
}

static char *digest_of(int file) {
    g_autofree char *piece = g_malloc(PIECE_BYTES);
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    ssize_t size = 0;
    for (off_t at = 0; (size = pread(file, piece, PIECE_BYTES, at)) > 0; at += size)
        XXH3_64bits_update(state, piece, (size_t)size);
    guint64 hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return size ? NULL : g_strdup_printf(XXH3_PREFIX "%016" G_GINT64_MODIFIER "x", hash);
}

/* NULL for a digest of another kind, which may come from a bundle and be any text. */
static char *path_for(const char *folder, const char *digest) {
    const char *name = g_str_has_prefix(digest, XXH3_PREFIX) ? digest + strlen(XXH3_PREFIX) : "";
    return strspn(name, "0123456789abcdef") == NAME_DIGITS && !name[NAME_DIGITS]
               ? g_build_filename(folder, name, NULL)
               : NULL;
}

int value_cache_open(const char *folder, const Copy *copy) {
    g_autofree char *path = path_for(folder, copy->digest);
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return -1;
    g_autofree char *digest = digest_of(file);
    bool intact = !g_strcmp0(digest, copy->digest);
    if (intact && lseek(file, 0, SEEK_END) == copy->bytes) {
        futimens(file, NULL);
        return file;
    }
    if (!intact)
        unlink(path);
    close(file);
    return -1;
}

static void keep(const char *folder, int file, const char *digest) {
    g_autofree char *path = path_for(folder, digest);
    g_autofree char *draft = g_build_filename(folder, "draft-XXXXXX", NULL);
    off_t size = lseek(file, 0, SEEK_END), at = 0;
    struct statvfs disk;
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0 || statvfs(folder, &disk) != 0 ||
        (gint64)(disk.f_bavail * disk.f_frsize) - size < least_free_bytes)
        return;
    int copy = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (copy < 0)
        return;
    while (at < size && sendfile(copy, file, &at, (size_t)(size - at)) > 0) {
    }
    if (close(copy) != 0 || at != size || rename(draft, path) != 0)
        unlink(draft);
}

char *value_cache_add(const char *folder, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;
    char *digest = digest_of(file);
    if (digest && folder)
        keep(folder, file, digest);
    close(file);
    return digest;
}

typedef struct {
    char *path;
    gint64 used, bytes;
} Entry;

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->path);
}

static int newest_first(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

void value_cache_prune(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC, total = 0, count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gint64 days = g_str_has_prefix(name, "draft-") ? 1 : KEEP_DAYS;
        struct stat file;
        if (lstat(path, &file) != 0)
            continue;
        if (now - file.st_mtime > days * DAY_SECONDS)
            unlink(path);
        else
            g_array_append_vals(entries,
                                &(Entry){g_steal_pointer(&path), file.st_mtime, file.st_size}, 1);
    }
    g_array_sort(entries, newest_first);
    EACH_VALUE (const Entry, entry, entries)
        if ((total += entry->bytes) > most_bytes || ++count > MOST_FILES)
            unlink(entry->path);
}
