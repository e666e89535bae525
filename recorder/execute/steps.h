/* The commands of one build while they run: their environment, and what comes of them.
 *
 * Call steps_start, then steps_run for each command, and steps_clear in any case. */
#ifndef GPUREC_EXECUTE_STEPS_H
#define GPUREC_EXECUTE_STEPS_H

#include "execute/builder.h"

#define STEPS_SUPPORT "recorder/execute/support" /* embedded */

enum { BUILD_SECONDS = 30 * 60 };

/* Owns its fields. */
typedef struct {
    char *support; /* the folder of execute/support/ in the cache */
    GStrv environment;
    Outcome last;          /* of the latest command */
    GString *log;          /* fit to publish */
    GString *dependencies; /* the headers and libraries that were read, in make's format */
    /* Set by a CMake build, since its recipe can't say them. */
    GPtrArray *commands; /* GStrv */
    char *retargeted;
    GStrv run;
} Steps;

bool steps_start(Steps *steps, const Builder *builder, GError **error);
void steps_clear(Steps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Steps, steps_clear)

void steps_set_variable(Steps *steps, const char *name, const char *value);
/* Puts `folder` first in a list such as PATH. */
void steps_prepend_folder(Steps *steps, const char *name, const char *folder);

/* From now on the compilers print their figures, and the linker lists its inputs in `linked`. */
void steps_observe(Steps *steps, const Builder *builder, const char *linked);

/* Adds to `dependencies` from a file that gcc wrote for make, and from the linker's list. */
void steps_read_dependencies(Steps *steps, const char *headers, const char *linked);

/* Sets `last`. A command that fails is no error. */
bool steps_run(Steps *steps, const char *const *argv, const char *folder, GError **error);

#endif
