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
#define DEVICE_OPTION(target)                                                                      \
    {                                                                                              \
        "device", 0, 0, G_OPTION_ARG_FILENAME, target,                                             \
            "gpu (default), an index, a UUID, host or auto", "DEVICE"                              \
    }
#define NVCC_OPTION(target)                                                                        \
    { "nvcc", 0, 0, G_OPTION_ARG_FILENAME, target, "Use this toolkit", "PATH" }

/* For a command about the course at `path` (may be NULL), which may have no record yet. The
 * workspace borrows from `call`. */
bool reading_open_course(Call *call, const char *path, Workspace *workspace, GError **error);

/* For a command about the record, which needs no course. A record that holds nothing is an input
 * error, and creates no database. */
bool reading_open_record(Call *call, const char *path, StoreMode mode, Workspace *workspace,
                         GError **error);

/* The values of --reason and --by, of which the second may be NULL. */
bool reading_check_signature(const char *reason, const char *by, GError **error);

#endif
