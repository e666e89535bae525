/* Questions to git. `folder` is where git runs, and paths are relative to it.
 *
 * A question that git can't answer, or a machine with no git, gives NULL or false. Whatever a
 * function returns belongs to the caller. Nothing here changes a repository, unless the arguments
 * do. */
#ifndef GPUREC_BASE_GIT_H
#define GPUREC_BASE_GIT_H

#include "base/error.h"

/* GIT("rev-parse", "HEAD") makes the `arguments` of the calls below. */
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What it printed, followed by an uncounted NUL. */
GBytes *git_bytes(const char *folder, const char *const *arguments);
bool git_succeeds(const char *folder, const char *const *arguments);
/* Without surrounding space; NULL too where it printed nothing. */
char *git_line(const char *folder, const char *const *arguments);
/* The lines that it printed, or with -z the records; never NULL. `paths` (char *) may be NULL; they
 * follow the arguments, and mean no more than they spell. */
GStrv git_list(const char *folder, const char *const *arguments, const GPtrArray *paths);

/* Whether the folder is in a repository that doesn't ignore it. */
bool git_tracks(const char *folder);
bool git_is_shallow(const char *folder);

/* The full hash of the commit that a user's `revision` names. One that names none is an input
 * error. */
char *git_commit(const char *folder, const char *revision, GError **error);

/* The file at `path` in a commit, or in a stage of the index such as ":2". */
GBytes *git_file(const char *folder, const char *commit, const char *path);

/* The path that a file of HEAD had in `commit`, through renames. NULL where it was added since. */
char *git_former_path(const char *folder, const char *commit, const char *path);

/* Writes the files that `folder` has in `commit` into the folder `to`, less transcripts. */
bool git_export(const char *folder, const char *commit, const char *to, GError **error);

#endif
