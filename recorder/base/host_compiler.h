/* The C++ compiler of the host back end: $CXX, or else c++. */
#ifndef GPUREC_BASE_HOST_COMPILER_H
#define GPUREC_BASE_HOST_COMPILER_H

#include <glib.h>

/* The words that start it, for the caller to add to and release. */
GStrvBuilder *host_compiler_command(void);

/* The compiler's own account of its version; NULL if it does not run. Caller frees. */
char *host_compiler_version(void);

#endif
