/* Finding the kernel in which a changed result begins, from two runs that looked at memory around
 * every launch: one of the old build, and one of the new.
 *
 * A difference is followed from buffer to buffer through the kernels that are given them, so each
 * result gets its own origin even where a program has several. */
#ifndef GPUREC_DRIFT_VALUES_DIVERGENCE_H
#define GPUREC_DRIFT_VALUES_DIVERGENCE_H

#include "model/sample.h"

/* The size of the change between two versions of a buffer. */
typedef Size SizeFinder(const Copy *before, const Copy *after, void *context);

/* All borrowed from the new trace. */
typedef struct {
    const char *began_in, *grew_in; /* as in Difference */
    bool inputs_differ;
    Size size;
} Origin;

typedef struct Divergence Divergence;

/* With `ignore_rounding`, for a program that wobbles, only large differences count. */
Divergence *divergence_trace(const Trace *old, const Trace *new, bool ignore_rounding,
                             SizeFinder *find_size, void *context);
void divergence_free(Divergence *divergence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Divergence, divergence_free)

/* Where the difference in one of the new trace's copies or memory began; for NULL, where the first
 * of all did. NULL where that is not known. Borrowed. */
const Origin *divergence_origin(const Divergence *divergence, const Copy *copy);

#endif
