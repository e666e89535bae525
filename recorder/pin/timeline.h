/* The virtual time that the program sees while its seeds are fixed.
 *
 * Each family of clocks has its own, so that a timer added by an edit seldom moves a seed. A family
 * starts cold: it moves by a fixed step for each reading, and by the length of each pause. A site
 * is fresh for its first 32 calls and worn after them. Eight worn calls with no fresh reading
 * between them mean a loop that may be waiting, so the family turns hot and follows real time. The
 * next fresh reading jumps to a whole minute, which hides how long that took, and is cold again.
 *
 * Call these in any order, from any thread or signal handler. The caller owns each Pause. */
#ifndef GPUREC_PIN_TIMELINE_H
#define GPUREC_PIN_TIMELINE_H

#include "scope.h"

#include <time.h>

typedef enum {
    FAMILY_TIME,
    FAMILY_REALTIME,
    FAMILY_SYSTEM_CLOCK,
    FAMILY_MONOTONIC,
    FAMILY_STEADY_CLOCK,
    FAMILY_CPU, /* last, as the one that stands still in a pause */
    FAMILIES
} Family;

/* FAMILIES for a clock that stays real. */
Family family_of(clockid_t clock);

static inline bool family_is_time_of_day(Family family) {
    return family <= FAMILY_SYSTEM_CLOCK;
}

int64_t timeline_read(Family family, Site *site);

/* The program seeded a generator. Returns what time() last said, or would have. */
time_t timeline_seeded(void);

/* Where the clocks stood when a sleep or a wait began. Pauses that overlap then count once. */
typedef struct {
    int64_t began[FAMILIES];
} Pause;

Pause timeline_pause(void);

/* Moves every family but the CPU's to at least `length` after the pause began. */
void timeline_resume(const Pause *pause, Site *site, int64_t length);

/* When the pause began, by the clock that most likely gave its deadline on a clock of `family`. */
int64_t timeline_began(const Pause *pause, Family family);

/* A wait ended before its deadline on a clock of `family`. */
void timeline_woken(Family family, Site *site);

#endif
