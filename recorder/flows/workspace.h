/* What a command that reads the record works in: the database, the course, and how the user
 * spelled them. It serves two ends: to turn the user's lesson names and model globs into Cells, and
 * to word the commands that gpurec suggests, so that they reach the same record when pasted.
 *
 * cli/reading.h opens the store and the course, and fills in a Workspace that borrows them. */
#ifndef GPUREC_FLOWS_WORKSPACE_H
#define GPUREC_FLOWS_WORKSPACE_H

#include "flows/checkout/checkout.h"
#include "model/overview.h"
#include "store/store.h"

/* All borrowed. */
typedef struct {
    Store *store;
    const Course *course;
    bool has_course;       /* false where only --db was given, so that `course` may be any folder */
    const char *program;   /* gpurec, as it was typed */
    const char *path, *db; /* the course and the database, as they were typed; either may be NULL */
    Checkout *checkout;    /* NULL where the database stands alone */
    bool names_runs;       /* its accept commands may be pasted nights later */
} Workspace;

/* The Cells of the lessons that `names` mean, on models that match the glob `model`. Either may be
 * NULL: all lessons in the course's scope, all models. Each of `names` is tried as a lesson's name,
 * then as the path of its folder or source, and last as a glob. One that matches nothing recorded
 * is an input error, as is such a `model`. The caller frees the array. */
GPtrArray *workspace_cells(const Workspace *workspace, char **names, const char *model,
                           GError **error);
/* The same. To the set `named`, which frees its keys, it adds the ids of the lessons that were
 * meant by a name or a path, and not just by a glob. */
GPtrArray *workspace_choose(const Workspace *workspace, char **names, const char *model,
                            GHashTable *named, GError **error);

/* The one of these Lessons that the first of `names` means: by its name, or else as for
 * workspace_cells. None or several is an input error. Borrowed. */
Lesson *workspace_lesson(const Workspace *workspace, char **names, const GPtrArray *lessons,
                         GError **error);

/* Commands to paste into the shell that ran this one. The caller frees them. */

/* Accepts these Standings, which are of one model and one size. For rounding it has --rounding, so
 * that it takes nothing larger even if it is pasted after another night. */
char *workspace_accept_command(const Workspace *workspace, const Standing *const *standings,
                               guint count);
/* Records `lesson` (NULL: all of them) on this kind of device. */
char *workspace_run_command(const Workspace *workspace, const char *lesson, RunKind kind);
/* Settles a Standing that waits: accepts it, or records it again where it can't be accepted. */
char *workspace_settle_command(const Workspace *workspace, const Standing *standing);
/* `why`, or `bisect` from the commit `good`, for this lesson on this kind of device. */
char *workspace_why_command(const Workspace *workspace, const char *lesson, RunKind kind,
                            const char *good);
/* Any other command whose operand is the course. */
char *workspace_command(const Workspace *workspace, const char *verb);

#endif
