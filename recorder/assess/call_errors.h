/* Failed CUDA calls, in words. */
#ifndef GPUREC_ASSESS_CALL_ERRORS_H
#define GPUREC_ASSESS_CALL_ERRORS_H

#include "model/result.h"

/* The first that the rules don't expect, or NULL: "cudaMemcpy failed with cudaErrorIllegalAddress
 * (700), after the kernel scale". The caller frees it. */
char *unexpected_error(const Trace *trace, const Rules *rules);

#endif
