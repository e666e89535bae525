/* The record as one call of gpurec sees it: which cells it means, and how to word the next call. */
#ifndef GPUREC_FLOWS_WORKSPACE_H
#define GPUREC_FLOWS_WORKSPACE_H

#include "lesson/course.h"
#include "model/overview.h"
#include "store/store.h"

/* All borrowed. */
typedef struct {
    Store *store;
    const Course *course;
    bool has_course;       /* false where only --db was given, so that `course` may be any folder */
    const char *program;   /* gpurec, as it was typed */
    const char *path, *db; /* the course and the database, as they were typed; either may be NULL */
} Workspace;

/* The Cells of the lessons that `names` mean, by name or by path, on models that match the glob
 * `model`. Either may be NULL: all lessons in the course's scope, all models. A name or a glob
 * that matches nothing recorded is an input error. The caller frees the array. */
GPtrArray *workspace_cells(const Workspace *workspace, char **names, const char *model,
                           GError **error);

/* Commands to paste into the shell that ran this one. The caller frees them. */

/* Accepts these Standings, which are of one model. */
char *workspace_accept_command(const Workspace *workspace, const Standing *const *standings,
                               guint count);
/* Records `lesson` (NULL: all of them) on this kind of device. */
char *workspace_run_command(const Workspace *workspace, const char *lesson, RunKind kind);
/* Any other command whose operand is the course. */
char *workspace_command(const Workspace *workspace, const char *verb);

#endif
