/* Builds a CUDA program for the host back end, with $CXX or else c++. */
#ifndef GPUREC_HOSTCC_BUILD_H
#define GPUREC_HOSTCC_BUILD_H

#include "hostcc/job.h"

/* Passes the compiler's messages on to stderr. An error's code is EXIT_COMPILE_ERROR,
 * EXIT_UNSUPPORTED or an ExitCode. Several builds may share a cache at once. */
bool host_build(const Job *job, GError **error);

#endif
