/* Keeps a program's exit code where its Run line sends its output through a pipe. */
#ifndef GPUREC_EXECUTE_PIPELINES_H
#define GPUREC_EXECUTE_PIPELINES_H

#include <glib.h>

/* The command to start in place of `run`. It is a copy, unless `run` is `sh -c` with a pipe and
 * bash is installed. The caller frees it. */
GStrv command_keeping_exit_codes(GStrv run);

#endif
