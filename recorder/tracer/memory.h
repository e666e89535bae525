/* Tells capture/buffers.h what the driver's calls do to memory, and reads that memory for it. */
#ifndef GPUREC_TRACER_MEMORY_H
#define GPUREC_TRACER_MEMORY_H

#include <cuda.h>
#include <cupti.h>
#include <stdbool.h>

void memory_start(void);
/* For each driver call: before it, and after it has succeeded. */
void memory_before(CUpti_CallbackId id, const CUpti_CallbackData *data, CUstream default_stream);
void memory_after(CUpti_CallbackId id, const void *params, CUstream default_stream);
/* Reads the results that were never freed. The current context must be idle. */
void memory_finish(void);

#endif
