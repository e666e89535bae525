/* What the commands that read the record share. */
#ifndef GPUREC_CLI_READING_H
#define GPUREC_CLI_READING_H

#include "cli/cli.h"
#include "flows/workspace.h"

#define COURSE_OPTION(target)                                                                      \
    { "course", 0, 0, G_OPTION_ARG_FILENAME, target, "The course (default: here)", "PATH" }
#define MODEL_OPTION(target)                                                                       \
    { "model", 0, 0, G_OPTION_ARG_FILENAME, target, "Only these GPU models", "GLOB" }
#define BY_OPTION(target)                                                                          \
    { "by", 0, 0, G_OPTION_ARG_FILENAME, target, "Who decides (default: git's user.name)", "NAME" }

/* For a command about the course at `path` (may be NULL), which may have no record yet. The
 * workspace borrows from `call`. */
bool reading_open_course(Call *call, const char *path, Workspace *workspace, GError **error);

/* For a command about the record, which needs no course. It never creates a database, and one
 * that holds nothing is an input error. */
bool reading_open_record(Call *call, const char *path, StoreMode mode, Workspace *workspace,
                         GError **error);

#endif
