/* The live contexts, so that their last work can be awaited before they go. That finishes kernel
 * records and copies, and shows a fault that the program never asked about. Thread-safe. */
#ifndef GPUREC_TRACER_CONTEXTS_H
#define GPUREC_TRACER_CONTEXTS_H

#include <cuda.h>

enum { ANY_DEVICE = -1 };

void contexts_add(CUcontext context, CUdevice device);
void contexts_remove(CUcontext context);

/* These wait for a few seconds at most, and report a fault as a failure of `call`. */
void contexts_await(CUcontext context, const char *call);
void contexts_await_device(CUdevice device, const char *call);

#endif
