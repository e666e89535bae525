/* Keeping the transcript files in step with the database. */
#ifndef GPUREC_FLOWS_TRANSCRIPTS_H
#define GPUREC_FLOWS_TRANSCRIPTS_H

#include "model/result.h"

/* Appends the result's section to `root`/`result->transcript`, unless it is there already or the
 * result has no transcript. Bytes already there never change. It refuses a path that is not
 * .../evidence/.../run-DATE.txt inside `root`, and follows no link from evidence/ on.
 * `appended` may be NULL. */
bool transcript_append(const char *root, const Result *result, bool *appended, GError **error);

/* The same for the note that a run of the transcript at `path` was retracted. */
bool transcript_note_retraction(const char *root, const char *path, const Retraction *retraction,
                                GError **error);

#endif
