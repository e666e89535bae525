/* Builds a CUDA program for the host back end. The way into this folder.
 *
 * Fill in a Job with job_parse, pass it to host_build, and clear it. Each CUDA source is
 * preprocessed, rewritten (rewrite.h) and compiled as C++, and then linked with the runtime of
 * kernels/host/, which is compiled once into the job's cache. */
#ifndef GPUREC_HOSTCC_BUILD_H
#define GPUREC_HOSTCC_BUILD_H

#include "hostcc/job.h"

/* Passes the compiler's messages on to stderr. An error's code is EXIT_COMPILE_ERROR,
 * EXIT_UNSUPPORTED or an ExitCode. Several builds may share a cache at once. */
bool host_build(const Job *job, GError **error);

#endif
