#include "execute/cache.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

enum { DAY_SECONDS = 24 * 60 * 60, KEEP_DAYS = 30 };

char *cache_entry(const char *cache, const char *key) {
    return g_build_filename(cache, "builds", key, NULL);
}

bool cache_touch(const char *entry) {
    utime(entry, NULL);
    return g_file_test(entry, G_FILE_TEST_IS_DIR);
}

/* "SIZE:TIME PATH", or NULL where the file is gone. */
static char *describe_header(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return NULL;
    return g_strdup_printf("%lld:%lld.%ld %s", (long long)file.st_size,
                           (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec, path);
}

bool cache_is_current(const char *entry) {
    g_autofree char *path = g_build_filename(entry, "headers", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && strchr(*line, ' '); line++) {
        g_autofree char *now = describe_header(strchr(*line, ' ') + 1);
        if (g_strcmp0(now, *line))
            return false;
    }
    return true;
}

/* The compilers' temporary files are gone by now, and so drop out. */
static char *describe_headers(const char *dependencies, const char *builds) {
    g_autoptr(GString) words = g_string_new(dependencies);
    g_string_replace(words, "\\ ", "\x01", 0);
    g_auto(GStrv) paths = g_strsplit_set(words->str, " \n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GString *headers = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        g_strdelimit(*path, "\x01", ' ');
        if (**path != '/' || g_str_has_prefix(*path, builds) || !g_hash_table_add(seen, *path))
            continue;
        g_autofree char *line = describe_header(*path);
        if (line)
            g_string_append_printf(headers, "%s\n", line);
    }
    return g_string_free(headers, FALSE);
}

bool cache_note_dependencies(const char *folder, const char *dependencies, GError **error) {
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *builds = g_path_get_dirname(real ? real : folder);
    g_autofree char *headers = describe_headers(dependencies, builds);
    g_autofree char *path = g_build_filename(folder, "headers", NULL);
    return files_replace(path, headers, -1, error);
}

bool cache_publish(const char *staging, const char *entry, const char *log,
                   const char *dependencies, GError **error) {
    g_autofree char *log_path = g_build_filename(staging, "log", NULL);
    if (!files_replace(log_path, log, -1, error) ||
        !cache_note_dependencies(staging, dependencies, error))
        return false;
    if (!cache_is_current(entry))
        files_remove_tree(entry);
    return files_publish_folder(staging, entry, error);
}

void cache_prune(const char *cache) {
    g_autofree char *builds = cache_entry(cache, NULL);
    g_autoptr(GDir) folder = g_dir_open(builds, 0, NULL);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = cache_entry(cache, name);
        g_autofree char *headers = g_build_filename(entry, "headers", NULL);
        struct stat status;
        int days = g_str_has_prefix(name, "tmp") ? 1 : KEEP_DAYS;
        if (stat(entry, &status) != 0 || now - status.st_mtime < (gint64)days * DAY_SECONDS)
            continue;
        files_remove_tree(headers); /* first, so that a half-removed entry is never used */
        files_remove_tree(entry);
    }
}
