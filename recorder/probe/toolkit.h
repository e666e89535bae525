/* Finds the CUDA toolkit, and describes the host compiler and the operating system. */
#ifndef GPUREC_PROBE_TOOLKIT_H
#define GPUREC_PROBE_TOOLKIT_H

#include "base/error.h"
#include "model/run.h"
#include "model/toolkit.h"

/* Uses `nvcc` where it is not NULL (an input error if it is no nvcc). Otherwise it looks in
 * $GPUREC_NVCC, PATH, $CUDA_HOME, $CUDA_PATH and /usr/local/cuda; none is the machine's error.
 * The caller frees it. */
Toolkit *toolkit_find(const char *nvcc, GError **error);

/* "gcc 12.2.0" for the C++ compiler of the host back end; NULL with none. The caller frees it. */
char *toolkit_host_backend_compiler(void);

/* Fills in `os` and `variables`, with no user name, host name or absolute path in them. */
void describe_system(Environment *environment);

/* The variables that affect builds and runs, NULL-terminated. Those of builds change its key. */
extern const char *const build_variables[];
extern const char *const run_variables[];

#endif
