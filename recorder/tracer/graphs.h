/* Graphs. A launch shows none of its nodes, so they are noted when the graph is instantiated. */
#ifndef GPUREC_TRACER_GRAPHS_H
#define GPUREC_TRACER_GRAPHS_H

#include <cupti.h>

/* Call after every successful driver call. `default_stream` is what its stream 0 means. */
void graphs_observe(CUpti_CallbackId id, const void *params, CUstream default_stream);

#endif
