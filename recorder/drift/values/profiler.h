/* Gathers a Profile (model/values.h) while values are compared, in constant memory:
 *
 *     Profiler profiler = profiler_start(count, width);
 *     profiler_add(&profiler, ...);                    for each changed value, in order
 *     profile = profiler_finish(&profiler, ...);       the caller frees it */
#ifndef GPUREC_DRIFT_VALUES_PROFILER_H
#define GPUREC_DRIFT_VALUES_PROFILER_H

#include "model/values.h"

enum { PROFILE_PARTS = 96, PROFILE_WORST = 8, LEAST_DECADE = -50, DECADES = 100 };

typedef struct {
    gint64 count;
    size_t width; /* of a value, in bytes */
    int parts, changed[PROFILE_PARTS], large[PROFILE_PARTS], decades[DECADES];
    int part, decade; /* those of the last value, which the next mostly shares */
    gint64 part_end;
    double decade_bounds[2];
    int worst_count;
    struct {
        gint64 index;
        double error;
        bool large;
        char old[sizeof(double)], new[sizeof(double)];
    } worst[PROFILE_WORST];
} Profiler;

Profiler profiler_start(gint64 count, size_t width);
/* `error` is infinite for a value that became nan or inf, or stopped being so. */
void profiler_add(Profiler *profiler, gint64 index, const char *old, const char *new, double error,
                  bool large);

/* Sets the texts of two versions of a value. */
typedef void Quoter(const void *context, const char *old, const char *new, char **old_text,
                    char **new_text);
Profile *profiler_finish(const Profiler *profiler, Quoter *quote, const void *context);

#endif
