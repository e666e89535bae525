/* Where a cell stands today: its results, judged against today's baseline by today's rules.
 *
 *     standing_at(store, cell, revision, ...)     the result that decides, by model/heads.h
 *     standing_load_outputs(store, standing, ...) only to read its output; a diff loads its own
 *     standing_drop_outputs(standing)
 *
 * Whatever a function returns belongs to the caller. */
#ifndef GPUREC_FLOWS_STANDING_H
#define GPUREC_FLOWS_STANDING_H

#include "flows/judge.h"
#include "lesson/course.h"
#include "model/overview.h"

typedef enum {
    LOAD_OPEN,  /* the baseline only where there is something to say */
    LOAD_EVERY, /* a quiet cell's too */
} Depth;

/* The revision (model/heads.h) of a lesson in the checkout; NULL for `lesson` means that it is
 * gone. */
char *lesson_revision(const Lesson *lesson, const char *model);

/* The Standing that decides for the cell at this revision, or NULL where no result of it counts.
 * NULL for `revision` means that of the newest result which does. */
bool standing_at(Store *store, const Cell *cell, const char *revision, Depth depth,
                 Standing **standing, GError **error);
/* The same for the cell's `heads`, where the caller has them. */
bool standing_among(Store *store, const Cell *cell, GPtrArray *heads, const char *revision,
                    Depth depth, Standing **standing, GError **error);

/* A Standing for the cell's result in `run`, which must exist. */
Standing *standing_in_run(Store *store, const Cell *cell, const char *run, Depth depth,
                          GError **error);
/* Takes `result`, which is not judged yet. The store must outlive the Standing. */
Standing *standing_from_store(Store *store, Result *result);
/* Judges the standing's reopened result against `precedents`, whose baseline it takes. */
void standing_judge(Standing *standing, Precedents *precedents);

bool standing_load_outputs(Store *store, Standing *standing, GError **error);
void standing_drop_outputs(Standing *standing);

#endif
