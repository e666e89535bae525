/* The functions that read a clock. */
#include "next.h"
#include "scope.h"
#include "timeline.h"

#include <sys/time.h>

/* The site of a call whose reading is fixed or shifted; NULL if it stays real. */
static Site *altered(Family family, const void *caller) {
    if (family == FAMILIES || !(family_is_time_of_day(family) || scope_is_fixed()))
        return NULL;
    return scope_site(caller);
}

static int64_t reading(Family family, Site *site) {
    if (scope_is_fixed())
        return timeline_read(family, site);
    return real_time(CLOCK_REALTIME) - scope_shift();
}

REPLACE(time_t, time, time_t *result) {
    Site *site = altered(FAMILY_TIME, CALLER);
    if (!site)
        return NEXT(time)(result);
    time_t now = reading(FAMILY_TIME, site) / SECOND;
    if (result)
        *result = now;
    return now;
}

REPLACE(int, gettimeofday, struct timeval *result, void *zone) {
    int status = NEXT(gettimeofday)(result, zone);
    Site *site = altered(FAMILY_REALTIME, CALLER);
    if (site && result && status == 0) {
        struct timespec now = to_timespec(reading(FAMILY_REALTIME, site));
        *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    }
    return status;
}

REPLACE(int, clock_gettime, clockid_t clock, struct timespec *result) {
    Site *site = altered(family_of(clock), CALLER);
    if (!site)
        return NEXT(clock_gettime)(clock, result);
    *result = to_timespec(reading(family_of(clock), site));
    return 0;
}

REPLACE(int, timespec_get, struct timespec *result, int base) {
    Site *site = altered(FAMILY_REALTIME, CALLER);
    if (!site || base != TIME_UTC)
        return NEXT(timespec_get)(result, base);
    *result = to_timespec(reading(FAMILY_REALTIME, site));
    return base;
}

REPLACE(clock_t, clock, void) {
    Site *site = altered(FAMILY_CPU, CALLER);
    return site ? reading(FAMILY_CPU, site) / (SECOND / CLOCKS_PER_SEC) : NEXT(clock)();
}

/* A time_point is returned as its count of nanoseconds. These two don't use NEXT, which is slow
 * where only a plug-in has libstdc++. */
REPLACE_SYMBOL("_ZNSt6chrono3_V212system_clock3nowEv", int64_t, system_clock_now, void) {
    Site *site = altered(FAMILY_SYSTEM_CLOCK, CALLER);
    return site ? reading(FAMILY_SYSTEM_CLOCK, site) : real_time(CLOCK_REALTIME);
}

REPLACE_SYMBOL("_ZNSt6chrono3_V212steady_clock3nowEv", int64_t, steady_clock_now, void) {
    Site *site = altered(FAMILY_STEADY_CLOCK, CALLER);
    return site ? reading(FAMILY_STEADY_CLOCK, site) : real_time(CLOCK_MONOTONIC);
}
