#include "store/lines.h"

#include "store/layout.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { CHUNK_SIZE = 64 * 1024, FIRST_LINE_LIMIT = 4096 };

typedef struct {
    const char *path;
    FILE *file;
    GChecksum *sum;
    GString *line; /* without its ending */
    gint64 number;
    int version;
    bool too_long;
    size_t at, filled;
    char chunk[CHUNK_SIZE + 1]; /* ends with a NUL */
} Reader;

static void reader_free(Reader *reader) {
    if (reader->file)
        fclose(reader->file);
    g_checksum_free(reader->sum);
    g_string_free(reader->line, TRUE);
    g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* False at the end of the file, and at a line of over `limit` bytes. */
static bool next_line(Reader *reader, size_t limit) {
    GString *line = g_string_truncate(reader->line, 0);
    const char *newline = NULL;
    reader->number++;
    while (!newline) {
        if (reader->at == reader->filled) {
            reader->at = 0;
            reader->filled = fread(reader->chunk, 1, CHUNK_SIZE, reader->file);
        }
        if (!reader->filled)
            break;
        const char *start = reader->chunk + reader->at;
        newline = memchr(start, '\n', reader->filled - reader->at);
        size_t size = newline ? (size_t)(newline - start) : reader->filled - reader->at;
        reader->too_long = line->len + size > limit;
        if (reader->too_long)
            return false;
        g_string_append_len(line, start, (gssize)size);
        reader->at += size + (newline != NULL);
    }
    if (line->len && line->str[line->len - 1] == '\r')
        g_string_truncate(line, line->len - 1);
    return newline || line->len;
}

static void add_to_sum(Reader *reader) {
    g_checksum_update(reader->sum, (const guchar *)reader->line->str, (gssize)reader->line->len);
    g_checksum_update(reader->sum, (const guchar *)"\n", 1);
}

static bool cannot_read(const Reader *reader, GError **error) {
    return (errno == EIO ? fail_machine : fail_input)(error, "cannot read %s: %s", reader->path,
                                                      g_strerror(errno));
}

static bool open_file(Reader *reader, GError **error) {
    struct stat file;
    if (stat(reader->path, &file) != 0)
        return cannot_read(reader, error);
    if (!S_ISREG(file.st_mode))
        return fail_input(error, "%s is not a plain file; name the .jsonl files themselves",
                          reader->path);
    if (file.st_size > (gint64)BUNDLE_GIB_LIMIT << 30)
        return fail_input(error, "%s is over %d GiB, the limit for a bundle", reader->path,
                          BUNDLE_GIB_LIMIT);
    reader->file = fopen(reader->path, "re");
    return reader->file || cannot_read(reader, error);
}

static bool open_bytes(Reader *reader, GBytes *content, GError **error) {
    reader->file =
        fmemopen((void *)g_bytes_get_data(content, NULL), g_bytes_get_size(content), "r");
    return reader->file || cannot_read(reader, error);
}

/* What users hand over by mistake. */
static const char *what_else(const Reader *reader) {
    static const char *const signs[][2] = {
        {"\xff\xfe", ": it was saved as UTF-16, and must be UTF-8"},
        {"\xfe\xff", ": it was saved as UTF-16, and must be UTF-8"},
        {"\x1f\x8b", ": it is compressed, so unpack it first"},
        {"PK\3\4", ": it is compressed, so unpack it first"},
        {"SQLite format", ": it is a database, so run `gpurec export` on it"},
        {"version https://git-lfs", ": it is a Git LFS pointer, so run `git lfs pull`"},
        {"{\"format\":\"gpurec-bundle", ": its first line is cut or altered"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(reader->chunk, signs[i][0]))
            return signs[i][1];
    return ftell(reader->file) == 0 ? ": it is empty" : "";
}

static bool read_first_line(Reader *reader, GError **error) {
    next_line(reader, FIRST_LINE_LIMIT);
    if (g_str_has_prefix(reader->line->str, "\xef\xbb\xbf"))
        g_string_erase(reader->line, 0, 3);
    add_to_sum(reader);
    json_auto_t *first = json_loadb(reader->line->str, reader->line->len, 0, NULL);
    json_int_t version = json_integer_value(json_object_get(first, "version"));
    if (g_strcmp0(json_string_value(json_object_get(first, "format")), "gpurec-bundle") != 0 ||
        version < 1)
        return fail_input(error, "%s is not a gpurec bundle%s", reader->path, what_else(reader));
    reader->version = (int)MIN(version, BUNDLE_VERSION);
    return version <= BUNDLE_VERSION ||
           fail_input(error,
                      "%s is from a newer release of gpurec (version %" JSON_INTEGER_FORMAT
                      " of the bundle format); upgrade gpurec",
                      reader->path, version);
}

static bool visit_line(const Reader *reader, LineVisitor *visit, void *data, GError **error) {
    const GString *line = reader->line;
    json_error_t fault;
    json_auto_t *json = json_loadb(line->str, line->len, JSON_REJECT_DUPLICATES, &fault);
    if (!json)
        return fail_input(error, "not valid JSON: %s", fault.text);
    if (json_object_size(json) != 1)
        return fail_input(error, "not an object with one key");
    void *entry = json_object_iter(json);
    return visit(reader->version, json_object_iter_key(entry), json_object_iter_value(entry), data,
                 error);
}

static bool read_last_line(Reader *reader, GError **error) {
    g_autofree char *expected =
        g_strdup_printf("{\"sha256\":\"%s\"}", g_checksum_get_string(reader->sum));
    if (reader->line->len < strlen(expected) && g_str_has_prefix(expected, reader->line->str))
        return fail_input(error, "%s is cut short: its checksum is incomplete", reader->path);
    if (reader->line->len != strlen(expected) || !g_str_equal(reader->line->str, expected))
        return fail_input(error, "%s was altered: its checksum does not match", reader->path);
    while (next_line(reader, FIRST_LINE_LIMIT) && !reader->line->len)
        continue;
    return (!reader->line->len && !reader->too_long) ||
           fail_input(error, "%s was altered: it goes on after its checksum", reader->path);
}

/* Version 1 is closed, so only in today's version can something unknown be newer. */
static void locate_problem(const Reader *reader, GError **problem) {
    bool newer = (*problem)->domain == NEWER_ERROR && reader->version == BUNDLE_VERSION;
    if ((*problem)->domain == NEWER_ERROR)
        (*problem)->domain = GPUREC_ERROR;
    if (error_exit_code(*problem) == EXIT_INPUT)
        g_prefix_error(problem, "%s%s line %" G_GINT64_FORMAT ": ", reader->path,
                       newer ? " is from a newer release of gpurec; upgrade gpurec. At" : ",",
                       reader->number);
}

bool lines_read(const char *path, GBytes *content, LineVisitor *visit, void *data, GError **error) {
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    reader->path = path;
    reader->sum = g_checksum_new(G_CHECKSUM_SHA256);
    reader->line = g_string_new(NULL);
    if (!(content ? open_bytes(reader, content, error) : open_file(reader, error)) ||
        !read_first_line(reader, error))
        return false;
    /* After a bad line, the rest is only summed, to tell an altered bundle from an invalid one. */
    g_autoptr(GError) problem = NULL;
    while (next_line(reader, (size_t)BUNDLE_LINE_MIB_LIMIT << 20)) {
        if (g_str_has_prefix(reader->line->str, "{\"sha256\":")) {
            if (!read_last_line(reader, error))
                return false;
            if (!problem)
                return true;
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
        add_to_sum(reader);
        if (!problem && !visit_line(reader, visit, data, &problem) && problem)
            locate_problem(reader, &problem);
    }
    if (ferror(reader->file))
        return cannot_read(reader, error);
    if (reader->too_long)
        return fail_input(error, "%s, line %" G_GINT64_FORMAT ": over %d MiB, the limit for a line",
                          path, reader->number, BUNDLE_LINE_MIB_LIMIT);
    return fail_input(error, "%s is cut short: it ends before its checksum", path);
}
