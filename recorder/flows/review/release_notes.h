/* Release notes, from the baseline files that two commits have. They need no database. */
#ifndef GPUREC_FLOWS_REVIEW_RELEASE_NOTES_H
#define GPUREC_FLOWS_REVIEW_RELEASE_NOTES_H

#include "lesson/course.h"
#include "model/release_notes.h"

/* `lessons` and `model` are globs that narrow them, and may be NULL. The caller frees the notes. */
ReleaseNotes *release_notes_load(const Course *course, const char *from, const char *to,
                                 char **lessons, const char *model, GError **error);
void release_notes_free(ReleaseNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReleaseNotes, release_notes_free)

#endif
