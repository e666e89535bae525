/* Runs and results by their keys in one database, for the files of this folder alone. */
#ifndef GPUREC_STORE_ROWS_H
#define GPUREC_STORE_ROWS_H

#include "store/db.h"

/* The run's key, after adding it if it is new. */
bool runs_add(Store *store, const Run *run, gint64 *key, GError **error);

/* Both return a new reference. A key that is not there means a damaged database. */
Run *runs_get(Store *store, gint64 key, GError **error);
Result *results_get(Store *store, gint64 key, GError **error);

/* The Decisions that name this result, oldest first. */
GPtrArray *decisions_about(Store *store, const Result *result, GError **error);

/* Appends the Timings, without values, that the content of this hash names. */
bool results_read_series(Store *store, const char *hash, GPtrArray *timings, GError **error);

#endif
