/* The database: facts are only ever added. This folder is the only code that sees SQLite.
 *
 * Whatever a function returns belongs to the caller. A look-up that finds nothing succeeds and
 * gives NULL. "Latest" goes by the order of runs. No call takes longer as the years add up, unless
 * it says that it reads them all. */
#ifndef GPUREC_STORE_STORE_H
#define GPUREC_STORE_STORE_H

#include "model/result.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* creates nothing: a file that isn't there reads as empty */
    STORE_WRITE, /* creates the file and its folder */
} StoreMode;

/* A foreign, damaged or newer file is an input error; a locked or unwritable one the machine's. */
Store *store_open(const char *path, StoreMode mode, GError **error);
/* Drops a transaction that is still open. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Additions go between these two, and happen together or not at all. */
bool store_begin(Store *store, GError **error);
bool store_commit(Store *store, GError **error);
/* Drops the open transaction, if any. A failed commit has done so already. */
void store_rollback(Store *store);
/* Until store_rollback, reads see one state and skip locking the file anew. Writers must wait. */
bool store_begin_reading(Store *store, GError **error);

/* `now`, or just after the latest run and decision where the clock has gone back. */
bool store_next_order(Store *store, gint64 now, gint64 *order, GError **error);

/* Adds the result, with its run and its sources where they are new. */
bool store_add_result(Store *store, const Result *result, GError **error);
bool store_add_decision(Store *store, const Decision *decision, GError **error);

/* Recipes come without their files' content. */
bool store_result(Store *store, const char *run, const char *lesson, Result **result,
                  GError **error);
bool store_latest(Store *store, const char *lesson, const char *model, Result **result,
                  GError **error);
/* The result that the latest acceptance names, or else the earliest adoption. */
bool store_baseline(Store *store, const char *lesson, const char *model, Result **result,
                    GError **error);
/* The latest result with this build_key and duel_key. */
bool store_duel(Store *store, const char *lesson, const char *model, const char *build_key,
                const char *duel_key, Result **result, GError **error);
bool store_load_sources(Store *store, Recipe *recipe, GError **error);

/* One lesson on one model. */
typedef struct {
    char *lesson, *model;
    RunKind kind;
    char *latest_run;
    char *baseline_run; /* or NULL */
} Cell;

/* Every Cell of `model`, or of all models for NULL, sorted by lesson and then model. */
GPtrArray *store_cells(Store *store, const char *model, GError **error);

/* A result in brief: cheap enough to read tens of thousands in a second. Its texts and Timings
 * are shared with its neighbours: copy what must outlive the array, and change nothing. */
typedef struct {
    Run *run;
    Status status;
    Verdict verdict;
    bool known;
    char *identity;     /* of its recipe, or NULL */
    char *baseline_run; /* or NULL */
    GPtrArray *timings; /* Timing */
} ResultSummary;

/* The latest `limit` ResultSummaries, oldest first. */
GPtrArray *store_history(Store *store, const char *lesson, const char *model, int limit,
                         GError **error);

/* Decisions, oldest first. NULL for `lesson` or `model` means any. */
GPtrArray *store_decisions(Store *store, const char *lesson, const char *model, GError **error);

/* The run with this id, or with the only id that starts or ends so. None or several: input error */
Run *store_find_run(Store *store, const char *id, GError **error);
/* The latest `limit` Runs of `model`, or of any for NULL, newest first. */
GPtrArray *store_recent_runs(Store *store, const char *model, int limit, GError **error);
/* The names (char *) of a run's lessons, sorted. */
GPtrArray *store_run_lessons(Store *store, const char *run, GError **error);

/* Reads the whole file, and fails where it is damaged. */
bool store_check(Store *store, GError **error);

#endif
