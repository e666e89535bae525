/* A course as a commit has it, planned in a temporary folder. The checkout is left as it is. */
#ifndef GPUREC_FLOWS_CHECKOUT_SNAPSHOT_H
#define GPUREC_FLOWS_CHECKOUT_SNAPSHOT_H

#include "base/files.h"
#include "lesson/course.h"

/* Owns its fields. */
typedef struct {
    TempFolder *folder;
    Course *course;     /* NULL where its settings are broken */
    GPtrArray *lessons; /* Lesson; none where the course can't be planned */
} Snapshot;

/* `untracked` are paths (char *) from the root that are copied in from the checkout where the
 * commit lacks them, or NULL. The caller frees the snapshot. */
Snapshot *snapshot_take(const Course *course, const char *commit, const GPtrArray *untracked,
                        GError **error);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* The lesson whose baseline file has this id, or else the one of this name, or NULL. Borrowed. */
const Lesson *snapshot_lesson(const Snapshot *snapshot, const char *lesson_id, const char *name);

#endif
