/* Finds the copies that bring data back to the host, and has each digested at the right moment.
 * The runtime and the libraries copy through the driver, so only its calls are watched. */
#ifndef GPUREC_TRACER_COPIES_H
#define GPUREC_TRACER_COPIES_H

#include "results.h"

#include <cupti.h>

/* The host memory that `copy` fills from the device; of no bytes if it is another kind of copy. */
Region copies_region(const CUDA_MEMCPY3D *copy);

/* The address that `copy` reads; 0 for an array. */
CUdeviceptr copies_source(const CUDA_MEMCPY3D *copy);

/* Digests `region` once the work now in `stream` is done, and before any later work starts. */
void copies_digest_in_stream(const Region *region, CUdeviceptr from, CUstream stream);

/* Call after every successful driver call. `default_stream` is what its stream 0 means. A copy
 * call that is not known makes the trace incomplete, by the name `function`. */
void copies_observe(CUpti_CallbackId id, const char *function, const void *params,
                    CUstream default_stream);

#endif
