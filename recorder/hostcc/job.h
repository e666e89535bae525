/* What an nvcc command line asks for, in the terms of a host compiler. A Job owns its fields. */
#ifndef GPUREC_HOSTCC_JOB_H
#define GPUREC_HOSTCC_JOB_H

#include "base/error.h"

/* A code of errors in GPUREC_ERROR, beside EXIT_UNSUPPORTED and those of ExitCode. */
enum { EXIT_COMPILE_ERROR = 1 };

typedef struct {
    char *cache;
    char *output;   /* NULL: the compiler's default */
    char *standard; /* such as "c++17" */
    char *language; /* from -x; NULL: by each file's extension */
    bool sanitize;
    bool compile_only;
    GPtrArray *inputs; /* of strings, as are the two below */
    GPtrArray *compile_flags;
    GPtrArray *link_flags;
} Job;

/* `arguments` ends with NULL. Clear the job even if this fails. */
bool job_parse(Job *job, char **arguments, GError **error);

void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

#endif
