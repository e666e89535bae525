/* Opening a database, bringing its format up to date, and transactions. */
#include "base/embedded.h"
#include "base/files.h"
#include "store/compressor.h"
#include "store/db.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x67707572 /* "gpur" */, BUSY_SECONDS = 60, MOST_BUSY_SECONDS = 86400 };

static bool execute(Store *store, const char *sql, GError **error) {
    int status = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || db_fail(store, status, error);
}

static bool run(Store *store, const char *name, GError **error) {
    return query_run(db_query(store, name, ""), NULL, error);
}

/* The SQL that leads from format `from` to the next, or NULL from the current one. */
static const char *migration(gint64 from) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "db/migrations/") && from-- == 0)
            return file->text;
    return NULL;
}

/* Format 0 is a file with nothing in it yet. */
static bool read_format(Store *store, gint64 *format, GError **error) {
    g_auto(Query) query = db_query(store, "format", "");
    if (!query_row(&query))
        return query_end(&query, error);
    gint64 application = query_int(&query, 0), tables = query_int(&query, 2);
    *format = query_int(&query, 1);
    if (!application && !*format && !tables)
        return true;
    if (application != APPLICATION_ID || *format < 1)
        return db_fail(store, SQLITE_NOTADB, error);
    return migration(*format - 1) ||
           fail_input(error,
                      "the database %s is from a newer release of gpurec (format %" G_GINT64_FORMAT
                      "); upgrade gpurec",
                      store->path, *format);
}

static bool migrate(Store *store, GError **error) {
    gint64 format = 0;
    /* Read again under the lock: another process may have got there first. */
    if (!store_begin(store, error) || !read_format(store, &format, error))
        return false;
    for (; migration(format); format++)
        if (!execute(store, migration(format), error))
            return false;
    g_autofree char *mark = db_sql("mark_format");
    g_autofree char *sql = g_strdup_printf(mark, APPLICATION_ID, (int)format);
    return execute(store, sql, error) && store_commit(store, error);
}

static void disconnect(Store *store) {
    g_hash_table_remove_all(store->statements);
    sqlite3_close(g_steal_pointer(&store->db));
}

/* A reader opens the file for writing too where it may, to roll back what a killed night left. */
static bool connect_to(Store *store, const char *file, int flags, GError **error) {
    disconnect(store);
    int status = sqlite3_open_v2(file, &store->db,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL);
    if (status != SQLITE_OK)
        return db_fail(store, status, error);
    sqlite3_busy_timeout(store->db, (int)(store->busy_seconds * 1000));
    return true;
}

static bool make_folder(const char *folder, GError **error) {
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);
    bool is_ours = g_str_has_suffix(folder, "/.gpurec") && access(folder, F_OK) != 0;
    return files_make_folder(folder, error) &&
           (!is_ours || files_replace(ignore, "*\n", -1, error));
}

static bool open_to_write(Store *store, const char *file, GError **error) {
    g_autofree char *folder = g_path_get_dirname(file);
    gint64 format = 0;
    if (!make_folder(folder, error))
        return false;
    /* The journal goes beside the file. Say so now rather than at the end of a night. */
    if (access(folder, W_OK) != 0)
        return db_fail(store, SQLITE_READONLY, error);
    if (!connect_to(store, file, SQLITE_OPEN_CREATE, error) || !read_format(store, &format, error))
        return false;
    if (sqlite3_db_readonly(store->db, NULL))
        return db_fail(store, SQLITE_READONLY, error);
    return (!migration(format) || migrate(store, error)) && run(store, "for_writing", error);
}

static bool open_to_read(Store *store, const char *file, GError **error) {
    gint64 format = 0;
    bool absent = access(file, F_OK) != 0 && errno == ENOENT;
    if (!absent && (!connect_to(store, file, 0, error) || !read_format(store, &format, error)))
        return false;
    if (!format && !connect_to(store, ":memory:", 0, error))
        return false;
    return (!migration(format) || migrate(store, error)) && run(store, "for_reading", error);
}

static bool read_busy_seconds(double *seconds, GError **error) {
    const char *text = g_getenv("GPUREC_BUSY_SECONDS");
    char *end = NULL;
    *seconds = text && *text ? g_ascii_strtod(text, &end) : BUSY_SECONDS;
    return ((!end || !*end) && *seconds >= 0 && *seconds <= MOST_BUSY_SECONDS) ||
           fail_input(error, "GPUREC_BUSY_SECONDS must be a number from 0 to %d, not \"%s\"",
                      MOST_BUSY_SECONDS, text);
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){.path = g_strdup(path),
                     .statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize),
                     .runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)run_unref),
                     .contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_bytes_unref),
                     .compressor = compressor_new()};
    /* With a folder in front, names such as ":memory:" and "file:x" mean nothing to SQLite. */
    g_autofree char *file = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    struct stat entry;
    /* SQLite would take a file of one byte for an empty one, and overwrite it. */
    if (stat(file, &entry) == 0 && (!S_ISREG(entry.st_mode) || entry.st_size == 1)) {
        db_fail(store, SQLITE_NOTADB, error);
        return NULL;
    }
    if (!read_busy_seconds(&store->busy_seconds, error) ||
        !(mode == STORE_WRITE ? open_to_write : open_to_read)(store, file, error))
        return NULL;
    return g_steal_pointer(&store);
}

void store_close(Store *store) {
    disconnect(store);
    g_hash_table_unref(store->statements);
    g_hash_table_unref(store->runs);
    g_hash_table_unref(store->contents);
    compressor_free(store->compressor);
    g_free(store->path);
    g_free(store);
}

bool store_begin(Store *store, GError **error) {
    /* After a rollback, a key can come to mean another run. */
    g_hash_table_remove_all(store->runs);
    return run(store, "begin", error);
}

bool store_begin_reading(Store *store, GError **error) {
    return run(store, "begin_reading", error);
}

bool store_commit(Store *store, GError **error) {
    if (db_is_writing(store, error) && run(store, "commit", error))
        return true;
    store_rollback(store);
    return false;
}

void store_rollback(Store *store) {
    g_hash_table_remove_all(store->runs);
    if (!sqlite3_get_autocommit(store->db))
        run(store, "rollback", NULL);
}
