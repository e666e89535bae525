/* The record as one call of gpurec sees it: which cells it means, and how to word the next call. */
#ifndef GPUREC_APP_DESK_H
#define GPUREC_APP_DESK_H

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
} Desk;

/* The Cells of the lessons that `names` mean, by name or by path, on models that match the glob
 * `model`. Either may be NULL: all lessons in the course's scope, all models. A name or a glob
 * that matches nothing recorded is an input error. The caller frees the array. */
GPtrArray *desk_cells(const Desk *desk, char **names, const char *model, GError **error);

/* Commands to paste into the shell that ran this one. The caller frees them. */

/* Accepts these Standings, which are of one model. */
char *desk_accept_command(const Desk *desk, const Standing *const *standings, guint count);
/* Records `lesson` (NULL: all of them) on this kind of device. */
char *desk_run_command(const Desk *desk, const char *lesson, RunKind kind);
/* Any other command whose operand is the course. */
char *desk_command(const Desk *desk, const char *verb);

#endif
