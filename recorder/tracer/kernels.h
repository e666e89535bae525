/* Kernels: their records, which CUPTI delivers late, and which one was launched last. */
#ifndef GPUREC_TRACER_KERNELS_H
#define GPUREC_TRACER_KERNELS_H

#include <cupti.h>

/* Starts collecting records, and a thread that writes them out now and then. */
CUptiResult kernels_start(void);

/* Notes that this thread launched a kernel. `name` is from names_intern. */
void kernels_launched(const char *name);

/* This thread's last kernel; if it launched none, the process's; else NULL. */
const char *kernels_last(void);

/* Stops that thread and writes every record, finished or not. May be called again. */
void kernels_finish(void);

#endif
