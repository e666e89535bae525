/* A connection to one file, and transactions on it. */
#include "base/lock.h"
#include "store/compressor.h"
#include "store/db.h"

enum { BUSY_SECONDS = 60 };

static bool run(Store *store, const char *name, GError **error) {
    return query_run(db_query(store, name, ""), NULL, error);
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

Store *db_new(const char *path, GError **error) {
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){.path = g_strdup(path),
                     .busy_seconds = BUSY_SECONDS,
                     .statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize),
                     .runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)run_unref),
                     .contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_bytes_unref),
                     .compressor = compressor_new()};
    return lock_patience(&store->busy_seconds, error) ? g_steal_pointer(&store) : NULL;
}

static void disconnect(Store *store) {
    g_hash_table_remove_all(store->statements);
    sqlite3_close(g_steal_pointer(&store->db));
}

/* A reader opens the file for writing too where it may, to roll back what a killed night left. */
bool db_connect(Store *store, const char *file, int flags, GError **error) {
    disconnect(store);
    int status = sqlite3_open_v2(file, &store->db,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL);
    if (status != SQLITE_OK)
        return db_fail(store, status, error);
    sqlite3_busy_timeout(store->db, (int)(store->busy_seconds * 1000));
    return true;
}

bool db_copy(Store *from, Store *to, GError **error) {
    sqlite3_backup *backup = sqlite3_backup_init(to->db, "main", from->db, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->db);
    sqlite3_backup_finish(backup);
    return status == SQLITE_DONE || db_fail(to, status, error);
}

bool db_make_view(Store *store, GError **error) {
    g_autoptr(GString) views = g_string_new(NULL);
    g_auto(Query) query = db_query(store, "views_to_copy", "");
    while (query_row(&query))
        g_string_append_printf(views, "%s;\n", query_text(&query, 0));
    return query_end(&query, error) && db_execute_named(store, "make_view", error) &&
           db_execute(store, views->str, error);
}

bool store_go_private(Store *store, GError **error) {
    g_autoptr(Store) copy = db_new(store->path, error);
    if (!copy || !db_connect(copy, "", SQLITE_OPEN_CREATE, error) || !db_copy(store, copy, error))
        return false;
    disconnect(store);
    store->db = g_steal_pointer(&copy->db);
    store->read_only = false;
    return db_make_view(store, error);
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
