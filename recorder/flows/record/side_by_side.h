/* Running several light lessons at once. Most of such a run is CUDA's start-up, during which the
 * GPU is idle.
 *
 * Ask side_by_side_suits about each lesson, fill in a SharedRuns for it, and give all of them to
 * side_by_side_run. The samples only screen: whatever is odd in one is to be run again alone. */
#ifndef GPUREC_FLOWS_RECORD_SIDE_BY_SIDE_H
#define GPUREC_FLOWS_RECORD_SIDE_BY_SIDE_H

#include "flows/record/device.h"

/* How many lessons may run at once on this device; below 2, none share it. */
int side_by_side_width(const Device *device);

/* Whether a result shows a lesson that is light enough. */
bool side_by_side_suits(const Result *result);

/* One lesson's runs, which are made one after another. Run 2N is the plain one of round N, and run
 * 2N + 1 the traced one. */
typedef struct {
    Program program;
    int first, count;
    GPtrArray *samples; /* gets a Sample for each, not assessed yet; fewer after one that failed */
} SharedRuns;

/* `all` holds SharedRuns, which stay the caller's. */
bool side_by_side_run(Device *device, GPtrArray *all, GError **error);

#endif
