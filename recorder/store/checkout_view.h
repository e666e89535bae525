/* How one checkout sees the database: which decisions it lacks, what its lessons are called, and
 * which cells are none of its own. Each connection has a view to itself. It starts with the
 * decisions that the last writer had set aside, and with no names or hidden cells.
 *
 *     view_begin(store, true, error);
 *     view_name_lesson, view_hide_cell, view_set_aside        any number of times
 *     view_end(store, error);
 *
 * A decision is filed once a baseline file has held it. From then on git carries it, so it counts
 * only where the checkout has it. One that was never filed counts everywhere. The functions about
 * that need no view, and those that change something need a transaction. All is borrowed. */
#ifndef GPUREC_STORE_CHECKOUT_VIEW_H
#define GPUREC_STORE_CHECKOUT_VIEW_H

#include "store/store.h"

/* Opens a transaction and empties the view, but what is set aside only with `afresh`. A store that
 * was opened to read allows this too. */
bool view_begin(Store *store, bool afresh, GError **error);
bool view_name_lesson(Store *store, const char *lesson_id, const char *name, GError **error);
bool view_hide_cell(Store *store, const char *lesson_id, const char *model, GError **error);
/* Sets aside the cell's filed decisions and the Decisions in `dropped`, except those in `kept`. */
bool view_set_aside(Store *store, const char *lesson_id, const char *model, const GPtrArray *kept,
                    const GPtrArray *dropped, GError **error);
/* Commits, and for a store that was opened to write, saves the names and what is set aside. */
bool view_end(Store *store, GError **error);

bool store_is_read_only(const Store *store);

/* These two know a decision by its lesson_id, model, order and run. */
bool store_has_decision(Store *store, const Decision *decision, bool *has, GError **error);
bool store_file_decision(Store *store, const Decision *decision, GError **error);
/* The cell's Decisions that were never filed, oldest first. The caller frees the array. */
GPtrArray *store_unfiled_decisions(Store *store, const char *lesson_id, const char *model,
                                   GError **error);

/* Git forgets a deleted branch in time, so the store remembers which lessons it showed on one. */
bool store_is_branch_lesson(Store *store, const char *lesson_id);
bool store_add_branch_lesson(Store *store, const char *lesson_id, GError **error);

/* Adds each of these SourceFiles whose content a baseline file had left out. */
bool store_fill_omissions(Store *store, const GPtrArray *files, GError **error);

#endif
