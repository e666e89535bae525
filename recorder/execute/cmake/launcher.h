/* Stands between CMake or make and the compilers, as `gpurec --launch-compiler COMPILER
 * ARGUMENT...`.
 *
 * However a project names its GPU targets, they reach nvcc's command line, so that is where they
 * are retargeted. And what each compilation printed is kept, so that an incremental build has the
 * registers and warnings of the objects that it did not compile again.
 *
 * Put launcher_settings into the environment of CMake, and call launcher_compilations afterwards.
 */
#ifndef GPUREC_EXECUTE_CMAKE_LAUNCHER_H
#define GPUREC_EXECUTE_CMAKE_LAUNCHER_H

#include "execute/builder.h"

/* Takes `environment` and returns it. `flags` are added to each compilation, and `cuts` are the
 * folders to leave out of __FILE__. With NULL `records`, as for configuring, compilers are only
 * retargeted; otherwise that folder gets the records, and a file "headers" in make's format. */
GStrv launcher_settings(GStrv environment, const Builder *builder, char **flags, char **cuts,
                        const char *records);

/* The exit code of the compiler that `argv` names. After "--aloud", as for make, it prints the
 * command that it runs, and why that is not the one that it was given. */
int launcher_main(char **argv);

/* Takes those reasons out of a log, and returns the first, or NULL. The caller frees it. */
char *launcher_take_reason(GString *log);

/* Owns its fields. */
typedef struct {
    char *output; /* absolute */
    char *command, *printed;
    char *retargeted; /* why the command is not the project's, or "" */
    bool failed;
} Compilation;

/* Those whose sources still exist, sorted by output. The caller frees the array. */
GPtrArray *launcher_compilations(const char *records);

#endif
