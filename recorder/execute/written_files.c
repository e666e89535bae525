#include "execute/written_files.h"

#include "base/text.h"
#include "execute/value_cache.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_FILES = 256, DEEPEST = 32 };
enum { SET_BACK_SECONDS = 2 }; /* more than a tick of any file system's clock */
static const gint64 most_bytes = (gint64)2 << 30;

/* Adds each regular file's path, with its struct stat. */
static void find_files(const char *folder, int depth, GHashTable *found) {
    g_autoptr(GDir) listing = depth < DEEPEST ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat entry;
        if (*name == '.' || g_str_equal(name, "__pycache__") || lstat(path, &entry) != 0)
            continue;
        if (S_ISDIR(entry.st_mode))
            find_files(path, depth + 1, found);
        else if (S_ISREG(entry.st_mode))
            g_hash_table_insert(found, g_steal_pointer(&path), g_memdup2(&entry, sizeof entry));
    }
}

static GHashTable *files_under(const char *root) {
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    find_files(root, 0, found);
    return found;
}

/* A file that is rewritten at once could keep its time, so every time is set back. */
GHashTable *written_files_mark(const char *root) {
    GHashTable *found = files_under(root);
    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    for (void *path, *status; g_hash_table_iter_next(&each, &path, &status);) {
        struct timespec earlier = ((struct stat *)status)->st_mtim;
        earlier.tv_sec -= SET_BACK_SECONDS;
        if (utimensat(AT_FDCWD, path, (struct timespec[]){earlier, earlier}, 0) == 0)
            lstat(path, status);
    }
    return found;
}

static bool is_untouched(const struct stat *before, const struct stat *after) {
    return before && before->st_ino == after->st_ino && before->st_size == after->st_size &&
           before->st_mtim.tv_sec == after->st_mtim.tv_sec &&
           before->st_mtim.tv_nsec == after->st_mtim.tv_nsec;
}

/* A lesson that compiles while it runs leaves files that differ from build to build. */
static bool is_by_product(const char *path) {
    static GRegex *names;
    char start[SELFMAG] = {0};
    FILE *file = fopen(path, "re");
    bool is_elf = file && fread(start, SELFMAG, 1, file) == 1 && !memcmp(start, ELFMAG, SELFMAG);
    if (file)
        fclose(file);
    return is_elf || text_matches(&names, "/gmon\\.out$|\\.(?:a|pyc|gcda|nsys-rep|ncu-rep)$", path);
}

/* "out.txt" in the folder itself, and "../data/out.txt" beside it. */
static char *path_from(const char *folder, const char *path) {
    g_autoptr(GString) way = g_string_new(NULL);
    size_t common = strlen(folder);
    while (strncmp(folder, path, common) != 0 || path[common] != '/') {
        common = (size_t)((const char *)memrchr(folder, '/', common) - folder);
        g_string_append(way, "../");
    }
    g_string_append(way, path + common + 1);
    return text_line(way->str);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void written_files_list(GHashTable *before, const char *root, const char *folder,
                        const char *values, GPtrArray *files) {
    g_autoptr(GHashTable) after = files_under(root);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, after);
    for (void *path, *status; g_hash_table_iter_next(&each, &path, &status);)
        if (!is_untouched(g_hash_table_lookup(before, path), status) && !is_by_product(path))
            g_ptr_array_add(paths, path);
    g_ptr_array_sort(paths, by_text);
    gint64 room = most_bytes;
    /* The first that is over the limit is listed as unread, and stands for the rest. */
    for (guint i = 0; i < MIN(paths->len, MOST_FILES + 1); i++) {
        const char *path = paths->pdata[i];
        gint64 bytes = ((const struct stat *)g_hash_table_lookup(after, path))->st_size;
        char *digest = i < MOST_FILES && bytes <= room ? value_cache_add(values, path) : NULL;
        room -= digest ? bytes : 0;
        Copy file = {.bytes = bytes,
                     .digest = digest ? digest : g_strdup(""),
                     .parameter = UNKNOWN,
                     .path = path_from(folder, path)};
        g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    }
}
