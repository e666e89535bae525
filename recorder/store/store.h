/* The database. This folder is the only code that sees SQLite.
 *
 *     store = store_open(path, STORE_WRITE, ...);
 *     store_begin; store_start_run; store_commit                  before the first lesson
 *     store_begin; store_add_result, store_add_decision; store_commit    as often as needed
 *     store_close(store);
 *
 * Facts are only ever added. Whatever a function returns belongs to the caller. A look-up that
 * finds nothing succeeds and gives NULL. "Latest" goes by run_compare. `lesson` is a lesson's id,
 * not its name. No call takes longer as the years add up, unless it says that it reads them all. */
#ifndef GPUREC_STORE_STORE_H
#define GPUREC_STORE_STORE_H

#include "model/heads.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* creates nothing: a file that isn't there reads as empty */
    STORE_WRITE, /* creates the file and its folder */
} StoreMode;

/* A foreign, damaged or newer file is an input error; a locked or unwritable one the machine's.
 * One of an older format is upgraded. */
Store *store_open(const char *path, StoreMode mode, GError **error);
/* Drops a transaction that is still open. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* From now on the store is a temporary copy of the file, which can be written whatever the mode.
 * No transaction may be open. It reads the whole file. */
bool store_go_private(Store *store, GError **error);

/* Additions go between these two, and happen together or not at all. */
bool store_begin(Store *store, GError **error);
bool store_commit(Store *store, GError **error);
/* Drops the open transaction, if any. A failed commit has done so already. */
void store_rollback(Store *store);
/* Until store_rollback, reads see one state and skip locking the file anew. Writers must wait. */
bool store_begin_reading(Store *store, GError **error);

/* `now`, or just after the latest run and decision where the clock has gone back. */
bool store_next_order(Store *store, gint64 now, gint64 *order, GError **error);

/* A lesson that a run is to record. Owns its fields. */
typedef struct {
    char *lesson, *lesson_id, *revision;
} PlannedLesson;
void planned_lesson_free(PlannedLesson *planned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlannedLesson, planned_lesson_free)

/* Sets the run's order, its origin and what it has seen, and adds it. Each of the PlannedLessons
 * is unfinished from now until a result for it is added. */
bool store_start_run(Store *store, Run *run, const GPtrArray *planned, GError **error);
/* Adds the result, with its run and its sources where they are new. Long outputs get their hash. */
bool store_add_result(Store *store, Result *result, GError **error);
bool store_add_decision(Store *store, const Decision *decision, GError **error);

/* `added` may be NULL; it is set unless the store had this Retraction already. */
bool store_add_retraction(Store *store, const Retraction *retraction, bool *added, GError **error);
/* The Retractions of `run`, or of all runs for NULL. */
GPtrArray *store_retractions(Store *store, const char *run, GError **error);
/* False too where the store can't be read. */
bool store_is_retracted(Store *store, const char *run);

/* The id of the lesson that has this name today, or of a new one. */
char *store_lesson_id(Store *store, const char *name, GError **error);

/* Results come with the verdict of their night, and without their sources and long outputs. */
bool store_result(Store *store, const char *run, const char *lesson, Result **result,
                  GError **error);
/* The same for a result that something refers to, so that its absence is damage. */
Result *store_get_result(Store *store, const char *run, const char *lesson, GError **error);
/* The latest result in the same cell before `later`, of those that have this coverage. */
bool store_earlier(Store *store, const Result *later, unsigned coverage, Result **result,
                   GError **error);
/* The latest result with this build_key and duel_key. */
bool store_duel(Store *store, const char *lesson, const char *model, const char *build_key,
                const char *duel_key, Result **result, GError **error);

/* A result that came from a baseline file lacks its sources, and perhaps large values and outputs.
 * A SourceFinder looks elsewhere for such a source, and returns it or fails. */
typedef GBytes *(*SourceFinder)(const SourceFile *file, void *data, GError **error);
void store_set_source_finder(Store *store, SourceFinder finder, void *data);
/* One that can't be found is an input error. */
bool store_load_sources(Store *store, Recipe *recipe, GError **error);
GBytes *store_kept_values(Store *store, const KeptValues *kept, GError **error);
/* What stands in for kept values that were left out, or NULL. */
GBytes *store_omitted_summary(Store *store, const KeptValues *kept);
/* Sets `output_omitted` in a sample whose output was left out. */
bool store_load_outputs(Store *store, Result *result, GError **error);

/* The decision that names the baseline: the latest acceptance, or else the earliest adoption. Those
 * that are undone, set aside (checkout_view.h) or about a retracted run don't count. */
bool store_holding_decision(Store *store, const char *lesson, const char *model,
                            Decision **decision, GError **error);
/* The retiming that names the timing baseline for a run of this order. Of those before it that
 * belong to today's baseline, the fastest holds, and then the latest. */
bool store_retiming(Store *store, const char *lesson, const char *model, gint64 order,
                    Decision **decision, GError **error);
/* The cell's Heads, in no order. */
GPtrArray *store_heads(Store *store, const char *lesson, const char *model, GError **error);

/* One lesson on one model. */
typedef struct {
    char *lesson, *lesson_id, *model;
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

/* The cell's Decisions, oldest first, even those that no longer count. */
GPtrArray *store_decisions(Store *store, const char *lesson, const char *model, GError **error);
/* The same without those that are set aside, or of a hidden cell. */
GPtrArray *store_checkout_decisions(Store *store, const char *lesson, const char *model,
                                    GError **error);
/* The run of the cell's latest result in that night or before. */
bool store_run_as_of(Store *store, const Cell *cell, const char *night, char **run, GError **error);

/* The run with this id, or with the only id that starts or ends so. None or several: input error */
Run *store_find_run(Store *store, const char *id, GError **error);
/* The latest `limit` Runs of `model`, or of any for NULL, newest first. */
GPtrArray *store_recent_runs(Store *store, const char *model, int limit, GError **error);
/* The ids (char *) of a run's lessons, in the order of their names. */
GPtrArray *store_run_lessons(Store *store, const char *run, GError **error);

/* Whether the run was recorded into this database, and not imported. */
bool store_recorded_here(Store *store, const Run *run);

/* Reads the whole file, and fails where it is damaged. */
bool store_check(Store *store, GError **error);

#endif
