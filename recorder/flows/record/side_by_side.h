/* Running several lessons at once. Most runs leave the GPU idle most of the time, while CUDA starts
 * or the host works.
 *
 * Ask side_by_side_suits about each lesson, fill in a SharedRuns for it, and give all of them to
 * side_by_side_run. The samples only screen: whatever is odd in one is to be run again alone. */
#ifndef GPUREC_FLOWS_RECORD_SIDE_BY_SIDE_H
#define GPUREC_FLOWS_RECORD_SIDE_BY_SIDE_H

#include "execute/inspect.h"
#include "flows/record/device.h"

/* How many lessons may run at once on this device; below 2, none share it. */
int side_by_side_width(const Device *device);

/* Whether a result shows a lesson that can bear company. With `timed`, its kernels' times must be
 * likely to hold there too. */
bool side_by_side_suits(const Device *device, const Result *result, bool timed);

/* One lesson's runs, which are made one after another. */
typedef struct {
    Program program;
    const char *kinds;  /* a letter for each: 'p' for plain, 't' for traced; NULL for no runs */
    const Result *like; /* shows how the lesson runs alone */
    GPtrArray *samples; /* gets a Sample for each, not assessed yet; fewer after one was stopped */
    /* Unless this is NULL, `kinds` is empty, and it gets the Inspections of `pass`. */
    GPtrArray *inspections;
    SanitizerPass pass;
} SharedRuns;

/* `all` holds SharedRuns, which stay the caller's. It is reordered. */
bool side_by_side_run(Device *device, GPtrArray *all, GError **error);

#endif
