/* Reading trace events into a Trace. Whatever is garbled or past a limit makes it incomplete. */
#ifndef GPUREC_EXECUTE_TRACE_READER_H
#define GPUREC_EXECUTE_TRACE_READER_H

#include "model/sample.h"

#include <stdio.h>

enum {
    MOST_TRACE_EVENTS = 2 * 1000 * 1000,
    MOST_EVENT_BYTES = 256 * 1024,
    MOST_KERNEL_SERIES = 4096,
    MOST_COPYING_THREADS = 256,
    MOST_SINGLE_COPIES = 2000, /* of one thread; later ones share one digest */
    MOST_TRACE_MIB = 16,       /* that its kernels and copies take in memory, names included */
};

/* `stream` may be NULL, for no events. `*began` tells whether the tracer reported in. */
Trace *trace_read(FILE *stream, bool *began);

#endif
