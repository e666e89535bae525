/* What the sentinel writes into the trace, as the reason of an `incomplete` event. */
#ifndef GPUREC_SENTINEL_SENTINEL_H
#define GPUREC_SENTINEL_SENTINEL_H

#define SENTINEL_REASON "CUDA was started with no tracer"

#endif
