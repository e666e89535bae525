#include "drift/values/profiler.h"

#include <math.h>
#include <string.h>

Profiler profiler_start(gint64 count, size_t width) {
    return (Profiler){
        .count = count, .width = width, .parts = (int)MIN(count, PROFILE_PARTS), .part = -1};
}

static void count_up(int *counter) {
    *counter += *counter < G_MAXINT;
}

static void add_to_decade(Profiler *profiler, double error) {
    if (error < profiler->decade_bounds[0] || error >= profiler->decade_bounds[1]) {
        double decade = floor(log10(error));
        profiler->decade = (int)CLAMP(decade - LEAST_DECADE, 0, DECADES - 1);
        profiler->decade_bounds[0] = pow(10, decade);
        profiler->decade_bounds[1] = 10 * profiler->decade_bounds[0];
    }
    count_up(&profiler->decades[profiler->decade]);
}

/* A small value that is far off is worse than the last digit of a huge one. */
static bool outranks(const Profiler *profiler, int place, double error, bool large) {
    return large != profiler->worst[place].large ? large : error > profiler->worst[place].error;
}

static void add_to_worst(Profiler *profiler, gint64 index, const char *old, const char *new,
                         double error, bool large) {
    int place = profiler->worst_count;
    while (place && outranks(profiler, place - 1, error, large))
        place--;
    if (place == PROFILE_WORST)
        return;
    profiler->worst_count += profiler->worst_count < PROFILE_WORST;
    memmove(&profiler->worst[place + 1], &profiler->worst[place],
            (size_t)(profiler->worst_count - place - 1) * sizeof *profiler->worst);
    profiler->worst[place].index = index;
    profiler->worst[place].error = error;
    profiler->worst[place].large = large;
    memcpy(profiler->worst[place].old, old, profiler->width);
    memcpy(profiler->worst[place].new, new, profiler->width);
}

void profiler_add(Profiler *profiler, gint64 index, const char *old, const char *new, double error,
                  bool large) {
    while (index >= profiler->part_end)
        profiler->part_end = profiler->count * (++profiler->part + 1) / profiler->parts;
    count_up(&profiler->changed[profiler->part]);
    if (large)
        count_up(&profiler->large[profiler->part]);
    if (error > 0 && isfinite(error))
        add_to_decade(profiler, error);
    add_to_worst(profiler, index, old, new, error, large);
}

Profile *profiler_finish(const Profiler *profiler, Quoter *quote, const void *context) {
    Profile *profile = profile_new();
    g_array_append_vals(profile->changed, profiler->changed, (guint)profiler->parts);
    g_array_append_vals(profile->large, profiler->large, (guint)profiler->parts);
    int first = 0, end = DECADES;
    while (first < end && !profiler->decades[first])
        first++;
    while (end > first && !profiler->decades[end - 1])
        end--;
    profile->first_decade = first + LEAST_DECADE;
    g_array_append_vals(profile->decades, profiler->decades + first, (guint)(end - first));
    for (int i = 0; i < profiler->worst_count; i++) {
        ChangedValue value = {profiler->worst[i].index, NULL, NULL};
        quote(context, profiler->worst[i].old, profiler->worst[i].new, &value.old, &value.new);
        g_ptr_array_add(profile->worst, g_memdup2(&value, sizeof value));
    }
    return profile;
}
