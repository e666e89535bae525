/* The connection and its queries, for the files of this folder alone. */
#ifndef GPUREC_STORE_DB_H
#define GPUREC_STORE_DB_H

#include "store/layout.h"
#include "store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    char *path;
    double busy_seconds;
    bool format1; /* it is being read for an upgrade */
    bool read_only;
    SourceFinder find_source; /* or NULL */
    void *finder_data;
    GHashTable *statements; /* by name */
    GHashTable *runs;       /* Run by key: a cache */
    GHashTable *contents;   /* GBytes by hash: a cache of `contents_size` bytes */
    size_t contents_size;
    struct Compressor *compressor;
};

/* A Store that is not connected yet. `path` is for messages. */
Store *db_new(const char *path, GError **error);
/* Closes what it was connected to, and opens `file` with these of SQLite's flags too. */
bool db_connect(Store *store, const char *file, int flags, GError **error);

/* Copies all that `from` holds into the empty database that `to` is connected to. */
bool db_copy(Store *from, Store *to, GError **error);
/* Gives the connection its temporary tables (db/queries/checkout.sql). */
bool db_make_view(Store *store, GError **error);

/* A query under way. A failure anywhere ends its rows, and query_end reports it. */
typedef struct {
    Store *store;
    sqlite3_stmt *statement;
    int status;
} Query;

/* Starts the query of that name in db/queries/, which must not be under way already. Each letter of
 * `types` binds one argument, borrowed until the query is cleared: t a text or NULL, i a gint64,
 * b a GString. */
Query db_query(Store *store, const char *name, const char *types, ...);
void query_clear(Query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, query_clear)

bool query_row(Query *query);
bool query_end(const Query *query, GError **error);
/* Runs and clears a query. `number` may be NULL; it gets the first value, or 0 with no rows. */
bool query_run(Query query, gint64 *number, GError **error);

/* Columns of the current row. Texts and blobs are borrowed until the next. */
gint64 query_int(const Query *query, int column);
const char *query_text(const Query *query, int column);
const void *query_blob(const Query *query, int column, size_t *size);

/* The SQL of that name. The caller frees it. */
char *db_sql(const char *name);

bool db_execute(Store *store, const char *sql, GError **error);
/* The same for a query of db/queries/ that has several statements. */
bool db_execute_named(Store *store, const char *name, GError **error);
/* Fills `value` from a column of JSON. */
bool db_read_json(Store *store, const Layout *layout, const char *text, void *value,
                  GError **error);

/* These set `error` and return false: from SQLite's `status`, for a row that makes no sense, and
 * for one that only a newer release can have written. */
bool db_fail(Store *store, int status, GError **error);
bool db_damaged(Store *store, const char *what, GError **error);

bool db_newer(Store *store, const char *what, GError **error);
/* Fails outside a transaction, as after SQLite has rolled one back on a full disk. */
bool db_is_writing(Store *store, GError **error);

#endif
