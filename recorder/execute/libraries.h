/* The libraries that are loaded into lessons: the tracer, the sentinel, and the one that pins
 * seeds. Each is compiled on first use, and kept in the build cache.
 *
 * Each function returns the library's path, which the caller frees. An error's message holds no
 * path of this machine. */
#ifndef GPUREC_EXECUTE_LIBRARIES_H
#define GPUREC_EXECUTE_LIBRARIES_H

#include "model/toolkit.h"

/* Against the toolkit that builds the lessons. */
char *libraries_tracer(const Toolkit *toolkit, GError **error);

/* Stands in for the tracer, and only reports that CUDA was started. */
char *libraries_sentinel(GError **error);

/* The path is fit for LD_PRELOAD, for as long as this process lives. */
char *libraries_pin(GError **error);

/* The calls of tracer/capture/values.h, for a Python lesson to digest its arrays with. */
char *libraries_digests(GError **error);

#endif
