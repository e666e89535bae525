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
GPtrArray *decisions_about(Store *store, const Result *result, bool with_set_aside, GError **error);
/* The Decisions in the rows of a query, which it clears. */
GPtrArray *decisions_read(Query finder, GError **error);
/* The cell's key, after adding it if it is new. */
bool cells_add(Store *store, const char *lesson_id, const char *name, const char *model,
               gint64 *key, GError **error);

/* Makes a new result or an unfinished lesson a head unless a later result replaces it, and removes
 * the heads that it replaces. `run` is the key of `head->run`. */
bool heads_add(Store *store, gint64 cell, gint64 run, const Head *head, GError **error);
/* Takes the run's results out of the heads, and brings back those that only they had replaced. */
bool heads_retract(Store *store, const char *run, GError **error);
/* Records that the run was to record this lesson. */
bool heads_add_unfinished(Store *store, Run *run, const PlannedLesson *planned, GError **error);

/* From a row that starts with a run's key, series, times, a dictionary, a size and a body. */
Result *results_unpack(const Query *row, const Layout *layout, GError **error);
/* Appends the Timings, without values, that the content of this hash names. */
bool results_read_series(Store *store, const char *hash, GPtrArray *timings, GError **error);
/* Gives each long output its hash. */
void results_hash_outputs(Result *result);

#endif
