/* Errors that end a command. An error's code is the exit code that it leads to.
 *
 * A function that can fail takes a GError ** last, and returns false or NULL with it set. The
 * caller owns the error, and may pass NULL to ignore it. */
#ifndef GPUREC_BASE_ERROR_H
#define GPUREC_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_QUIET = 0,   /* nothing needs a person */
    EXIT_DRIFT = 1,   /* drift that nobody has accepted; not ready */
    EXIT_INPUT = 2,   /* bad call or bad input */
    EXIT_MACHINE = 3, /* the machine's fault */
    EXIT_LESSON = 4,  /* a lesson failed */
} ExitCode;

/* How the host back end, in a build or a run, says that it lacks something. */
enum { EXIT_UNSUPPORTED = 77 };

#define GPUREC_ERROR (g_quark_from_static_string("gpurec"))

/* Both set `error` and return false. A message names the cause and, where it can, the remedy. */
bool fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_machine(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Errors from other domains, such as GLib's file errors, are the machine's. */
ExitCode error_exit_code(const GError *error);

/* 3 comes before 4, and 4 before 1. */
ExitCode exit_code_worse(ExitCode a, ExitCode b);

#endif
