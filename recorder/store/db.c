#include "store/db.h"

#include "base/embedded.h"
#include "store/record_json.h"

#include <string.h>

char *db_sql(const char *name) {
    g_autofree char *marker = g_strdup_printf("-- name: %s\n", name);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        const char *start =
            g_str_has_prefix(file->path, "db/queries/") ? strstr(file->text, marker) : NULL;
        const char *end = start ? strstr(start, ";\n\n") : NULL;
        if (start)
            return end ? g_strndup(start, (gsize)(end + 1 - start)) : g_strdup(start);
    }
    g_error("there is no query named %s", name);
}

Query db_query(Store *store, const char *name, const char *types, ...) {
    Query query = {store, g_hash_table_lookup(store->statements, name), SQLITE_OK};
    if (!query.statement) {
        g_autofree char *sql = db_sql(name);
        query.status = sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                          &query.statement, NULL);
        if (query.statement)
            g_hash_table_insert(store->statements, g_strdup(name), query.statement);
    }
    va_list arguments;
    va_start(arguments, types);
    for (int at = 1; query.status == SQLITE_OK && *types; at++, types++) {
        if (*types == 'i') {
            query.status = sqlite3_bind_int64(query.statement, at, va_arg(arguments, gint64));
        } else if (*types == 't') {
            const char *text = va_arg(arguments, const char *);
            query.status = sqlite3_bind_text(query.statement, at, text, -1, SQLITE_STATIC);
        } else {
            const GString *blob = va_arg(arguments, const GString *);
            query.status =
                sqlite3_bind_blob64(query.statement, at, blob->str, blob->len, SQLITE_STATIC);
        }
    }
    va_end(arguments);
    return query;
}

void query_clear(Query *query) {
    sqlite3_reset(query->statement);
}

bool query_row(Query *query) {
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW)
        query->status = sqlite3_step(query->statement);
    return query->status == SQLITE_ROW;
}

bool query_end(const Query *query, GError **error) {
    return query->status == SQLITE_ROW || query->status == SQLITE_DONE ||
           db_fail(query->store, query->status, error);
}

bool query_run(Query query, gint64 *number, GError **error) {
    gint64 first = query_row(&query) ? query_int(&query, 0) : 0;
    if (number)
        *number = first;
    bool succeeded = query_end(&query, error);
    query_clear(&query);
    return succeeded;
}

gint64 query_int(const Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

const char *query_text(const Query *query, int column) {
    return (const char *)sqlite3_column_text(query->statement, column);
}

const void *query_blob(const Query *query, int column, size_t *size) {
    const void *blob = sqlite3_column_blob(query->statement, column);
    *size = (size_t)sqlite3_column_bytes(query->statement, column);
    return blob;
}

bool db_damaged(Store *store, const char *what, GError **error) {
    return fail_input(error,
                      "the database %s is damaged (%s); restore a copy, or move it aside and "
                      "import your bundles",
                      store->path, what);
}

bool db_newer(Store *store, const char *what, GError **error) {
    return fail_input(error,
                      "the database %s is from a newer release of gpurec (%s); upgrade gpurec",
                      store->path, what);
}

bool db_fail(Store *store, int status, GError **error) {
    const char *path = store->path, *cause = sqlite3_errmsg(store->db);
    int system_error = sqlite3_system_errno(store->db);
    switch (status) {
    case SQLITE_BUSY:
        return fail_machine(error,
                            "the database %s is still locked after %g s; let the other program "
                            "finish, or set GPUREC_BUSY_SECONDS to wait longer",
                            path, store->busy_seconds);
    case SQLITE_NOTADB:
        return fail_input(error, "%s is not a gpurec database; name another file with --db", path);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR: /* the queries are fixed, so it is a table that is amiss */
        return db_damaged(store, cause, error);
    case SQLITE_CONSTRAINT:
    case SQLITE_TOOBIG:
        return fail_input(error, "the database %s refuses a record: %s", path, cause);
    case SQLITE_FULL:
        return fail_machine(error,
                            "the disk that holds the database %s is full; what was recorded "
                            "before is kept",
                            path);
    case SQLITE_READONLY:
        return fail_machine(
            error, "the database %s or its folder is read-only; name another file with --db", path);
    default:
        return fail_machine(error, "cannot use the database %s: %s%s%s", path, cause,
                            system_error ? ": " : "", system_error ? g_strerror(system_error) : "");
    }
}

bool db_execute(Store *store, const char *sql, GError **error) {
    int status = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || db_fail(store, status, error);
}

bool db_execute_named(Store *store, const char *name, GError **error) {
    g_autofree char *sql = db_sql(name);
    return db_execute(store, sql, error);
}

bool db_read_json(Store *store, const Layout *layout, const char *text, void *value,
                  GError **error) {
    g_autoptr(GError) problem = NULL;
    json_auto_t *json = json_loads(text, 0, NULL);
    if (json && record_from_json(layout, json, value, &problem))
        return true;
    return problem && problem->domain == NEWER_ERROR
               ? db_newer(store, problem->message, error)
               : db_damaged(store, "a record is unreadable", error);
}

bool db_is_writing(Store *store, GError **error) {
    return !sqlite3_get_autocommit(store->db) ||
           fail_machine(error, "no transaction is open on the database %s", store->path);
}
