/* The tracer library, compiled on first use against the toolkit that builds the lessons. */
#ifndef GPUREC_EXECUTE_TRACER_H
#define GPUREC_EXECUTE_TRACER_H

#include "model/toolkit.h"

/* The library's path; the caller frees it. The error's message holds no path of this machine. */
char *tracer_prepare(const Toolkit *toolkit, GError **error);

#endif
