/* Finding the commit that changed a lesson's results, broke it or slowed it down.
 *
 * Each commit is built in a temporary folder, run on this device, and held against the good
 * commit's run, so the machine can't be to blame. Neither the checkout nor the store changes. */
#ifndef GPUREC_FLOWS_RECORD_BISECT_H
#define GPUREC_FLOWS_RECORD_BISECT_H

#include "flows/record/device.h"
#include "model/bisection.h"
#include "store/store.h"

/* All borrowed. */
typedef struct {
    const Course *course;
    const Lesson *lesson; /* as it is in the checkout */
    const char *lesson_id;
    const char *good, *bad; /* full hashes */
    void (*announce)(const Tried *tried);
} BisectRequest;

/* A good commit that fails, and a bad one that doesn't differ, are input errors. */
Bisection *bisect(Device *device, Store *store, const BisectRequest *request, GError **error);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

#endif
