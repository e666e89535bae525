/* Checks of all that a night depends on. They change nothing but the cache. */
#ifndef GPUREC_FLOWS_DOCTOR_DOCTOR_H
#define GPUREC_FLOWS_DOCTOR_DOCTOR_H

#include "model/checkup.h"

/* The Checkups of this machine and of the course at `path`; the caller frees them. `database` and
 * `nvcc` may be NULL. It forks: call it before any thread is started or database opened. */
GPtrArray *doctor_examine(const char *path, const char *database, const char *nvcc);

#endif
