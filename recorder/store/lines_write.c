#include "store/lines.h"

#include "base/draft.h"
#include "store/record_json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct LineWriter {
    char *path;
    Draft *draft;
    GString *text; /* borrowed; in place of the draft */
    GChecksum *sum;
    gint64 size;
};

static bool add_line(LineWriter *writer, json_t *json, GError **error) {
    g_autofree char *line = record_json_text(json);
    size_t size = strlen(line);
    line[size++] = '\n';
    writer->size += (gint64)size;
    if (size > (size_t)BUNDLE_LINE_MIB_LIMIT << 20)
        return fail_input(error, "%s would hold a record of over %d MiB", writer->path,
                          BUNDLE_LINE_MIB_LIMIT);
    if (writer->size > (gint64)BUNDLE_GIB_LIMIT << 30)
        return fail_input(error,
                          "%s would be over %d GiB, the limit for a bundle; export less at a time "
                          "with --since, --run or --model",
                          writer->path, BUNDLE_GIB_LIMIT);
    g_checksum_update(writer->sum, (const guchar *)line, (gssize)size);
    if (writer->text)
        return g_string_append_len(writer->text, line, (gssize)size);
    return draft_append(writer->draft, line, size, error);
}

static bool add_first_line(LineWriter *writer, GError **error) {
    return add_line(
        writer, json_pack("{sssi}", "format", "gpurec-bundle", "version", BUNDLE_VERSION), error);
}

static bool open_draft(LineWriter *writer, GError **error) {
    struct stat old;
    if (stat(writer->path, &old) == 0 && !S_ISREG(old.st_mode))
        return fail_input(error, "%s is not a plain file, so it can't hold a bundle", writer->path);
    g_autofree char *folder = g_path_get_dirname(writer->path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_machine(error, "cannot write %s: %s", writer->path, g_strerror(errno));
    writer->draft = draft_new(writer->path, error);
    return writer->draft;
}

LineWriter *line_writer_new(const char *path, GError **error) {
    g_autoptr(LineWriter) writer = g_new0(LineWriter, 1);
    /* A link stays, and what it leads to is replaced. */
    writer->path = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    if (!writer->path)
        writer->path = g_strdup(path);
    writer->sum = g_checksum_new(G_CHECKSUM_SHA256);
    return open_draft(writer, error) && add_first_line(writer, error) ? g_steal_pointer(&writer)
                                                                      : NULL;
}

LineWriter *line_writer_in_memory(const char *name, GString *text) {
    LineWriter *writer = g_new(LineWriter, 1);
    *writer = (LineWriter){
        .path = g_strdup(name), .text = text, .sum = g_checksum_new(G_CHECKSUM_SHA256)};
    add_first_line(writer, NULL);
    return writer;
}

bool line_writer_add(LineWriter *writer, const char *kind, json_t *record, GError **error) {
    return add_line(writer, json_pack("{so}", kind, record), error);
}

bool line_writer_finish(LineWriter *writer, GError **error) {
    g_autoptr(GChecksum) sum = g_checksum_copy(writer->sum);
    return add_line(writer, json_pack("{ss}", "sha256", g_checksum_get_string(sum)), error) &&
           (writer->text || draft_publish(writer->draft, error));
}

void line_writer_free(LineWriter *writer) {
    g_clear_pointer(&writer->draft, draft_free);
    g_checksum_free(writer->sum);
    g_free(writer->path);
    g_free(writer);
}
