/* Finding the cause of a difference by experiment: the baseline's sources are built and run beside
 * today's, and one thing is changed at a time. Nothing is recorded. */
#ifndef GPUREC_FLOWS_RECORD_WHY_H
#define GPUREC_FLOWS_RECORD_WHY_H

#include "flows/record/machine.h"
#include "store/store.h"

typedef struct {
    const char *blames; /* "source", "flags", "toolkit", "machine", or "unknown" */
    const char *compared;
    GPtrArray *findings; /* Finding: the differences */
} Experiment;

/* Owns its fields. */
typedef struct {
    char *baseline_run;
    GPtrArray *changes;     /* Cause: what differs on paper */
    GPtrArray *experiments; /* Experiment */
} Inquiry;

Inquiry *why_inquire(Machine *machine, Run *run, Store *store, const Lesson *lesson,
                     GError **error);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

#endif
