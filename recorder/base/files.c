#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_on(GError **error, const char *action, const char *path) {
    return fail_machine(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

GBytes *files_read(const char *path, GError **error) {
    char *content = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &content, &size, error))
        return NULL;
    return g_bytes_new_take(content, size);
}

bool files_make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || fail_on(error, "make the folder", path);
}

bool files_write(const char *path, GBytes *content, bool executable, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    if (!files_make_folder(folder, error))
        return false;
    /* g_file_set_contents would reserve disk blocks, which a short-lived file never needs. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, executable ? 0777 : 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool written = stream && (!size || fwrite(data, size, 1, stream) == 1);
    return (stream && fclose(stream) == 0 && written) || fail_on(error, "write", path);
}

bool files_copy_entry(const char *from, const char *to, GError **error) {
    struct stat entry;
    if (lstat(from, &entry) != 0)
        return fail_on(error, "read", from);
    if (S_ISDIR(entry.st_mode))
        return files_copy_tree(from, to, error);
    if (S_ISLNK(entry.st_mode)) {
        g_autofree char *target = g_file_read_link(from, error);
        return target && (symlink(target, to) == 0 || fail_on(error, "make the link", to));
    }
    if (!S_ISREG(entry.st_mode))
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
    if (!file)
        return false;
    g_autoptr(GBytes) content = g_mapped_file_get_bytes(file);
    return files_write(to, content, entry.st_mode & S_IXUSR, error);
}

bool files_copy_tree(const char *from, const char *to, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder || !files_make_folder(to, error))
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(to, name, NULL);
        if (!files_copy_entry(source, target, error))
            return false;
    }
    return true;
}

char *files_relative_path(const char *path, const char *folder) {
    g_autofree char *to = g_canonicalize_filename(path, "/"),
                    *from = g_canonicalize_filename(folder, "/");
    g_auto(GStrv) down = g_strsplit(to + 1, "/", -1), up = g_strsplit(from + 1, "/", -1);
    size_t shared = 0;
    while (down[shared] && !g_strcmp0(down[shared], up[shared]))
        shared++;
    GString *relative = g_string_new(NULL);
    for (size_t i = shared; up[i]; i++)
        g_string_append(relative, "../");
    for (size_t i = shared; down[i]; i++)
        g_string_append_printf(relative, "%s/", down[i]);
    return g_string_free(relative->len ? g_string_truncate(relative, relative->len - 1)
                                       : g_string_append_c(relative, '.'),
                         FALSE);
}

void files_remove_tree(const char *path) {
    struct stat entry;
    if (unlink(path) == 0 || lstat(path, &entry) != 0 || !S_ISDIR(entry.st_mode))
        return;
    if ((entry.st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        files_remove_tree(child);
    }
    rmdir(path);
}

bool files_publish_folder(const char *staging, const char *path, GError **error) {
    return rename(staging, path) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
           fail_on(error, "make the folder", path);
}

char *files_cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "gpurec", NULL);
}

TempFolder *temp_folder_new(const char *parent, GError **error) {
    if (!files_make_folder(parent, error))
        return NULL;
    /* The output rules know a scratch folder by this name, should a lesson print it. */
    g_autofree char *path = g_build_filename(parent, "tmp0XXXXXX", NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    fail_on(error, "make a folder in", parent);
    return NULL;
}

void temp_folder_free(TempFolder *folder) {
    files_remove_tree(folder);
    g_free(folder);
}
