/* The connection and its queries, for the files of this folder alone. */
#ifndef GPUREC_STORE_DB_H
#define GPUREC_STORE_DB_H

#include "store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    char *path;
    double busy_seconds;
    GHashTable *statements; /* by name */
    GHashTable *runs;       /* Run by key: a cache */
    GHashTable *contents;   /* GBytes by hash: a cache of `contents_size` bytes */
    size_t contents_size;
    struct Compressor *compressor;
};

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

/* Both set `error` and return false: from SQLite's `status`, or for a row that makes no sense. */
bool db_fail(Store *store, int status, GError **error);
bool db_damaged(Store *store, const char *what, GError **error);

/* Fails outside a transaction, as after SQLite has rolled one back on a full disk. */
bool db_is_writing(Store *store, GError **error);

#endif
