/* Checks of all that a night depends on. They change nothing but the cache. */
#ifndef GPUREC_FLOWS_DOCTOR_DOCTOR_H
#define GPUREC_FLOWS_DOCTOR_DOCTOR_H

#include "base/error.h"

typedef enum { HEALTH_OK, HEALTH_WARNING, HEALTH_FAULT, HEALTH_UNCHECKED } Health;
extern const char *const health_names[];

typedef struct {
    const char *part; /* "driver", "gpu", "toolkit", ... */
    Health health;
    char *detail;
    char *remedy;  /* NULL unless it is a warning or a fault */
    ExitCode code; /* what a night would exit with because of it */
} Checkup;

/* The Checkups of this machine and of the course at `path`; the caller frees them. `database` and
 * `nvcc` may be NULL. It forks: call it before any thread is started or database opened. */
GPtrArray *doctor_examine(const char *path, const char *database, const char *nvcc);

#endif
