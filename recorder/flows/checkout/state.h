/* What the parts of flows/checkout/ share. checkout_refresh calls them in this order:
 *
 *     found_scan       found.c      reads the baseline files
 *     (checkout.c adds the records that the store lacks)
 *     choose_view      view.c       tells the store which decisions and cells are this checkout's
 *     retractions_noted  retractions.c  finds what another machine retracted; then all starts over
 *
 * For that, binding.c gives each lesson its id, through renames and copies.
 * filing.c writes the files, and past.c asks git about earlier versions. Paths are from the root.
 */
#ifndef GPUREC_FLOWS_CHECKOUT_STATE_H
#define GPUREC_FLOWS_CHECKOUT_STATE_H

#include "flows/checkout/checkout.h"

/* Where the baseline files of lessons that have left the course go, each under its lesson's id. */
#define REMOVED_LESSONS "evidence/removed-lessons"
#define BASELINE_FILES ":(glob)**/evidence/**/baseline-*.json"
/* A night that finds a lesson missing keeps its file, so the search need only reach back to one. */
#define DELETIONS_SINCE "HEAD~50"

/* Owns all but `home`. */
typedef struct {
    char *path;
    BaselineFile *file;
    const Lesson *home; /* the lesson in whose evidence/ it lies, or NULL */
    bool deleted;       /* it was read from git, since the checkout no longer has it */
} FoundFile;

struct Checkout {
    const Course *course;
    Store *store;
    bool in_git;
    char *since; /* a commit whose baseline files still count if they were deleted; or NULL */
    gint64 opened;
    Survey survey;    /* of the whole course; its `lessons` are NULL where it can't be planned */
    GPtrArray *found; /* FoundFile */
    GHashTable *counting; /* by cell_name: the FoundFile that counts for each cell */
    GHashTable *bound;    /* a lesson's id, which it owns, and the Lesson */
};

/* A key for a cell. The caller frees it. */
char *cell_name(const char *lesson_id, const char *model);

/* found.c */

bool found_scan(Checkout *checkout, GError **error);
/* Fills in `counting`, once the lessons are bound. */
void found_choose(Checkout *checkout);
FoundFile *found_for(const Checkout *checkout, const char *lesson_id, const char *model);
bool found_is_removed(const FoundFile *found);
/* Reads one file of the checkout. `*file` stays NULL where there is none. The caller frees it. */
bool found_read(const char *root, const char *path, BaselineFile **file, GError **error);
/* The BaselineFiles in one folder that can be read. The caller frees the array. */
GPtrArray *found_in_folder(const char *root, const char *folder);
/* The path that a lesson's file for this model has. The caller frees it. */
char *found_path(const char *evidence, const char *model);

/* binding.c */

/* By files, transcripts and names. `cells` are all the store's Cells. */
void bind_lessons(Checkout *checkout, const GPtrArray *cells);
/* Gives lessons that still have no id those of the Cells in `gone` whose sources are much like
 * theirs. */
void bind_by_likeness(Checkout *checkout, const GPtrArray *gone);

/* view.c */

bool choose_view(Checkout *checkout, GError **error);

/* retractions.c */

/* The Retractions that only transcripts have, of runs that count. The caller frees the array. */
GPtrArray *retractions_noted(const Checkout *checkout, GError **error);

/* past.c */

/* What git knows of a path. */
typedef enum { PAST_NONE, PAST_OTHER_BRANCH, PAST_THIS_BRANCH } Past;
/* A table from each of these paths (char *) that git knows to its Past. The caller frees it. */
GHashTable *past_of_paths(const char *root, const GPtrArray *paths);
/* Whether a baseline file on any branch has held this decision. */
bool past_has_decision(const char *root, const Decision *decision);
/* Adds the record of the version of a file in which `wanted` holds, if git has one. */
bool past_import(Checkout *checkout, const FoundFile *found, const Decision *wanted,
                 GError **error);
/* How to get what neither the store nor git's history has. */
const char *past_advice(const Checkout *checkout);
/* A SourceFinder; its data is the Checkout. */
GBytes *past_find_source(const SourceFile *file, void *data, GError **error);

#endif
