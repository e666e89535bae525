#include "timeline.h"

#include "next.h"

#include <pthread.h>
#include <signal.h>

enum { FRESH_CALLS = 32, HOT_STREAK = 8 };

/* Both lie in the past, so a deadline that reaches the kernel untranslated is over, not far off.
 * The fraction keeps a seed made of microseconds from being zero. */
#define FIRST_TIME_OF_DAY (1500000000 * SECOND + 271828182)
#define FIRST_UPTIME INT64_C(314159265)
#define STEP (SECOND / 1000)
/* A hot phase must end before the same boundary on a fast machine and on a slow one. */
#define BOUNDARY (60 * SECOND)

typedef struct {
    int64_t elapsed;
    int64_t lead;     /* of `elapsed` over the real clock, while hot */
    unsigned streak;  /* worn calls since the last fresh reading */
    unsigned readers; /* living threads that have read it */
} Timeline;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sigset_t holder_signals;
static Timeline timelines[FAMILIES];
static unsigned seedings;

/* The family last read, indexed by whether it tells the time of day. */
static Family last_read[2] = {FAMILY_MONOTONIC, FAMILY_REALTIME};
static _Thread_local Family last_read_here[2] = {FAMILIES, FAMILIES};
static _Thread_local bool has_read[FAMILIES];

/* Signals wait, since a handler may read a clock too. */
static void lock(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&mutex);
    holder_signals = before;
}

static void unlock(void) {
    sigset_t before = holder_signals;
    pthread_mutex_unlock(&mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void unlock_in_child(void) {
    for (Family family = 0; family < FAMILIES; family++)
        timelines[family].readers = has_read[family];
    unlock();
}

__attribute__((constructor)) static void watch_forks(void) {
    if (scope_is_fixed())
        pthread_atfork(lock, unlock, unlock_in_child);
}

static void forget_reader(void *unused) {
    (void)unused;
    lock();
    for (Family family = 0; family < FAMILIES; family++) {
        timelines[family].readers -= has_read[family];
        has_read[family] = false;
    }
    unlock();
}

static void note_reader(Family family) {
    static pthread_key_t thread_exit;
    static bool has_key;
    bool kind = family_is_time_of_day(family);
    if (family != FAMILY_CPU)
        last_read[kind] = last_read_here[kind] = family;
    if (has_read[family])
        return;
    has_read[family] = true;
    timelines[family].readers++;
    has_key = has_key || pthread_key_create(&thread_exit, forget_reader) == 0;
    if (has_key)
        pthread_setspecific(thread_exit, has_read);
}

Family family_of(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
        return FAMILY_REALTIME;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
        return FAMILY_MONOTONIC;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        return FAMILY_CPU;
    default: /* CLOCK_MONOTONIC_RAW above all: the CUDA runtime in the executable runs by it */
        return FAMILIES;
    }
}

static int64_t first_time(Family family) {
    return family_is_time_of_day(family) ? FIRST_TIME_OF_DAY : FIRST_UPTIME;
}

static int64_t present(Family family) {
    return first_time(family) + timelines[family].elapsed;
}

static int64_t real_pace(Family family) {
    return real_time(family == FAMILY_CPU ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
}

static bool is_hot(Family family) {
    return timelines[family].streak == HOT_STREAK;
}

static void advance_to(Family family, int64_t elapsed) {
    if (timelines[family].elapsed < elapsed)
        timelines[family].elapsed = elapsed;
}

static void follow_real_time(Family family) {
    int64_t real = real_pace(family);
    advance_to(family, real + timelines[family].lead);
    timelines[family].lead = timelines[family].elapsed - real;
}

/* Counts a call, and tells whether the site was worn before it. */
static bool wear(Site *site) {
    if (site->calls == FRESH_CALLS)
        return true;
    site->calls++;
    return false;
}

static void warm(Family family) {
    Timeline *timeline = &timelines[family];
    if (!is_hot(family) && ++timeline->streak == HOT_STREAK)
        timeline->lead = timeline->elapsed - real_pace(family);
}

static void cool(Family family) {
    Timeline *timeline = &timelines[family];
    if (is_hot(family) && timeline->readers > 1)
        return; /* the jump could run out another thread's time-out */
    if (is_hot(family))
        timeline->elapsed += BOUNDARY - timeline->elapsed % BOUNDARY;
    timeline->streak = 0;
}

static bool seeded_since_last_call(Site *site) {
    bool seeded = site->seedings != seedings;
    site->seedings = seedings;
    return seeded;
}

static void take_reading(Family family, Site *site) {
    bool worn = wear(site);
    bool reseeding = family == FAMILY_TIME && seeded_since_last_call(site);
    if (worn && !reseeding)
        warm(family);
    else
        cool(family);
    if (is_hot(family))
        follow_real_time(family);
    else if (family != FAMILY_TIME)
        timelines[family].elapsed += STEP;
    else if (worn && reseeding) /* never hot, so it must creep in case the loop also waits */
        timelines[family].elapsed += SECOND / FRESH_CALLS;
}

int64_t timeline_read(Family family, Site *site) {
    lock();
    note_reader(family);
    take_reading(family, site);
    int64_t now = present(family);
    unlock();
    return now;
}

time_t timeline_seeded(void) {
    lock();
    seedings++;
    time_t now = present(FAMILY_TIME) / SECOND;
    unlock();
    return now;
}

Pause timeline_pause(void) {
    Pause pause;
    lock();
    for (Family family = 0; family < FAMILIES; family++) {
        if (family != FAMILY_CPU && is_hot(family))
            follow_real_time(family);
        pause.began[family] = timelines[family].elapsed;
    }
    unlock();
    return pause;
}

void timeline_resume(const Pause *pause, Site *site, int64_t length) {
    lock();
    bool worn = wear(site);
    for (Family family = 0; family < FAMILY_CPU; family++) {
        advance_to(family, pause->began[family] + length);
        if (worn) /* a loop that polls sleeps a different number of times in each run */
            warm(family);
    }
    unlock();
}

/* A deadline does not say whether time(), clock_gettime or std::chrono gave it. */
static Family likely_source(Family family) {
    bool kind = family_is_time_of_day(family);
    return last_read_here[kind] != FAMILIES ? last_read_here[kind] : last_read[kind];
}

int64_t timeline_began(const Pause *pause, Family family) {
    lock();
    Family source = likely_source(family);
    unlock();
    return first_time(source) + pause->began[source];
}

/* Or steady wake-ups would keep one deadline equally far off for ever. */
void timeline_woken(Family family, Site *site) {
    lock();
    if (wear(site))
        warm(likely_source(family));
    unlock();
}
