/* A night: every lesson built, run, judged and recorded on one device. */
#ifndef GPUREC_FLOWS_RECORD_NIGHT_H
#define GPUREC_FLOWS_RECORD_NIGHT_H

#include "flows/record/device.h"
#include "flows/record/saver.h"

/* All borrowed. */
typedef struct {
    const Course *course;
    const GPtrArray *lessons; /* Lesson */
    char **only;              /* the globs that chose them, or NULL */
    GHashTable *changed;      /* a set of names: only those of `lessons` are run; or NULL for all */
    Store *store;
    const struct Checkout *checkout;
    const char *database;
    const char *transcript_root; /* NULL for a check, whose store is private */
    Announce announce;
    void *context;
    double timeout_seconds; /* in place of the default */
} Night;

/* The device's run has its night set. After an error, what was announced is recorded.
 */
bool night_record(const Night *night, Device *device, GError **error);

/* A PlannedLesson for each of these Lessons, in their order. The caller frees the array. */
GPtrArray *night_plan(Store *store, const GPtrArray *lessons, const char *model, GError **error);

/* Whether a night must report the cell's lesson if it is gone: it has a baseline, and has not been
 * accepted as gone. */
bool cell_is_expected(Store *store, const Cell *cell, bool *expected, GError **error);

/* The course's git commit, as Run has it. The caller frees it. */
char *course_commit(const Course *course);

#endif
