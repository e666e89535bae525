/* A checkout, and the baselines that travel in it.
 *
 * In git, each lesson's evidence/ has a baseline file for each model, and that file is the
 * baseline. The database is the history. Opening a Checkout brings the two together, so that all
 * which reads the store sees this checkout's baselines and its lessons' present names:
 *
 *     checkout = checkout_open(course, store, ...);            after store_open
 *     ...                                                      read the store, or add to it
 *     checkout_save(checkout, error);                          after adding; it writes the files
 *
 * A decision that no file has held yet counts as well, until checkout_save files it. So outside
 * git, and wherever nothing is saved, the database holds what was decided there.
 *
 * A store that was opened to read goes private if it lacks a file's record. The Checkout borrows
 * the course and the store, and is freed before either. Its parts share flows/checkout/state.h. */
#ifndef GPUREC_FLOWS_CHECKOUT_CHECKOUT_H
#define GPUREC_FLOWS_CHECKOUT_CHECKOUT_H

#include "flows/lessons.h"
#include "model/baseline_file.h"
#include "store/store.h"

/* Follows the name of a lesson that is gone, once another has taken that name. */
#define REMOVED_MARK " (removed)"

typedef struct Checkout Checkout;

/* `lessons` are all the course's Lessons, or NULL to have them read. `since` is NULL, or the commit
 * that a check starts from: a baseline file that was deleted since then still counts. A baseline
 * file that is altered, newer or in conflict is an input error. */
Checkout *checkout_open(const Course *course, Store *store, GPtrArray *lessons, const char *since,
                        GError **error);
void checkout_free(Checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)

/* Reads the files again. Call it after adding decisions that were not made just now. */
bool checkout_refresh(Checkout *checkout, GError **error);
/* Writes, moves and removes baseline files, where the course is in git and can be written.
 * `checkout` may be NULL. */
bool checkout_save(Checkout *checkout, GError **error);

/* Whether git tracks baseline files there; and with a `store`, one whose baseline the store has. */
bool checkout_has_files(const Course *course, Store *store);

/* These take NULL for `checkout`, and then answer false or NULL. What they return is borrowed. */

bool checkout_is_in_git(const Checkout *checkout);
/* Whether it may hold the evidence of other machines: it is in git, or came with baseline files. */
bool checkout_is_shared(const Checkout *checkout);
/* Whether it is too shallow a clone to find the lessons that were deleted with their files. */
bool checkout_lacks_history(const Checkout *checkout);
/* The lesson that has this id today. */
const Lesson *checkout_lesson(const Checkout *checkout, const char *lesson_id);
const BaselineFile *checkout_file(const Checkout *checkout, const char *lesson_id,
                                  const char *model);

/* As course_survey with no globs, but without planning the course again where it has been. */
bool checkout_survey(const Checkout *checkout, const Course *course, Survey *survey,
                     GError **error);

/* Makes sure that the store has the baseline that the cell's file falls back on once the Decision
 * `dropped` no longer counts. Where git's history lacks it too, that is an input error. The caller
 * has begun a transaction. `checkout` may be NULL. */
bool checkout_recall(Checkout *checkout, const Decision *dropped, GError **error);

#endif
