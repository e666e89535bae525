/* What CUDA has and the host back end lacks, told apart from a mistake in the program. */
#ifndef GPUREC_HOSTCC_UNSUPPORTED_H
#define GPUREC_HOSTCC_UNSUPPORTED_H

#include "base/error.h"

/* Sets an error with the code EXIT_UNSUPPORTED, and returns false. */
bool fail_unsupported(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The unsupported feature that a failed compiler's English output blames, or NULL.
 * The caller frees it. */
char *unsupported_feature(const char *diagnostics);

#endif
