#include "base/embedded.h"

#include "base/files.h"

#include <string.h>

const char *const embedded_host_backend[] = {"kernels/host/",
                                             "recorder/tracer/capture/",
                                             "recorder/tracer/digest.h",
                                             "recorder/tracer/legacy_digest.h",
                                             "recorder/tracer/xxhash.h",
                                             NULL};

const char *embedded_text(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, path))
            return file->text;
    g_error("%s is not embedded", path);
}

static bool is_chosen(const EmbeddedFile *file, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(file->path, *prefixes))
            return true;
    return false;
}

char *embedded_digest(const char *const *prefixes) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!is_chosen(file, prefixes))
            continue;
        g_checksum_update(sum, (const guchar *)file->path, (gssize)strlen(file->path) + 1);
        g_checksum_update(sum, (const guchar *)file->text, (gssize)strlen(file->text) + 1);
    }
    return g_strndup(g_checksum_get_string(sum), 16);
}

char *embedded_extract(const char *cache, const char *const *prefixes, GError **error) {
    g_autofree char *digest = embedded_digest(prefixes);
    g_autofree char *folder = g_strdup_printf("%s/support-%s", cache, digest);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&folder);
    g_autoptr(TempFolder) staging = temp_folder_new(cache, error);
    if (!staging)
        return NULL;
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        g_autofree char *path = g_build_filename(staging, file->path, NULL);
        g_autoptr(GBytes) content = g_bytes_new_static(file->text, strlen(file->text));
        if (is_chosen(file, prefixes) &&
            !files_write(path, content, g_str_has_prefix(file->text, "#!"), error))
            return NULL;
    }
    return files_publish_folder(staging, folder, error) ? g_steal_pointer(&folder) : NULL;
}
