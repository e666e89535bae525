/* Sleeps, which move virtual time, and waits for a deadline, which must be put in real time. */
#include "next.h"
#include "scope.h"
#include "timeline.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>

/* Beyond this a time means "never", and nanoseconds could overflow. */
#define MAX_SECONDS INT64_C(4000000000)
#define LONGEST_UPTIME_SECONDS INT64_C(300000000)
#define LONG_WAIT (600 * SECOND)

typedef struct {
    Site *site; /* NULL if virtual time is not to move */
    Pause pause;
    int64_t length;
    int64_t real_start;       /* of a sleep */
    Family family;            /* of a deadline's clock */
    struct timespec deadline; /* in real time */
} Wait;

/* Negative for a time that is best passed on as it is. */
static int64_t nanoseconds(const struct timespec *time) {
    if (!time || time->tv_sec < 0 || time->tv_sec > MAX_SECONDS || time->tv_nsec < 0 ||
        time->tv_nsec >= SECOND)
        return -1;
    return time->tv_sec * SECOND + time->tv_nsec;
}

static Wait begin_sleep(const void *caller, int64_t length) {
    if (length < 0 || !scope_fixes(caller))
        return (Wait){0};
    return (Wait){.site = scope_site(caller),
                  .pause = timeline_pause(),
                  .length = length,
                  .real_start = real_time(CLOCK_MONOTONIC)};
}

static int end_sleep(const Wait *wait, int status) {
    if (wait->site) {
        int64_t slept = real_time(CLOCK_MONOTONIC) - wait->real_start;
        bool cut_short = status != 0 && slept < wait->length;
        timeline_resume(&wait->pause, wait->site, cut_short ? slept : wait->length);
    }
    return status;
}

/* A library may have given the program a real deadline: one that is near by real time, but far off
 * by virtual time. The margin is wide, since a long wait can be about as long as the uptime. */
static bool is_real(int64_t deadline, int64_t seen_now, int64_t real_now) {
    int64_t length = deadline - seen_now;
    return length > LONG_WAIT && llabs(deadline - real_now) < length / 64;
}

/* Returns the deadline to wait for, which may lie in `wait`. */
static const struct timespec *begin_wait(Wait *wait, const void *caller, clockid_t clock,
                                         const struct timespec *deadline) {
    *wait = (Wait){.family = family_of(clock)};
    int64_t end = nanoseconds(deadline);
    bool fixed = scope_is_fixed();
    if (end < 0 || wait->family >= FAMILY_CPU || !(fixed || family_is_time_of_day(wait->family)) ||
        !scope_site(caller))
        return deadline;
    if (fixed)
        wait->pause = timeline_pause();
    int64_t real_now = real_time(clock);
    int64_t now = fixed ? timeline_began(&wait->pause, wait->family) : real_now - scope_shift();
    if (is_real(end, now, real_now))
        return deadline;
    wait->site = fixed ? scope_site(caller) : NULL;
    wait->length = end > now ? end - now : 0;
    wait->deadline = to_timespec(real_now + end > now ? real_now + end - now : 0);
    return &wait->deadline;
}

static void end_wait(const Wait *wait, bool timed_out) {
    if (wait->site && timed_out)
        timeline_resume(&wait->pause, wait->site, wait->length);
    else if (wait->site)
        timeline_woken(wait->family, wait->site);
}

REPLACE(unsigned, sleep, unsigned seconds) {
    Wait wait = begin_sleep(CALLER, seconds * SECOND);
    return (unsigned)end_sleep(&wait, (int)NEXT(sleep)(seconds));
}

REPLACE(int, usleep, useconds_t microseconds) {
    Wait wait = begin_sleep(CALLER, microseconds * INT64_C(1000));
    return end_sleep(&wait, NEXT(usleep)(microseconds));
}

REPLACE(int, nanosleep, const struct timespec *length, struct timespec *left) {
    Wait wait = begin_sleep(CALLER, nanoseconds(length));
    return end_sleep(&wait, NEXT(nanosleep)(length, left));
}

REPLACE(int, thrd_sleep, const struct timespec *length, struct timespec *left) {
    Wait wait = begin_sleep(CALLER, nanoseconds(length));
    return end_sleep(&wait, NEXT(thrd_sleep)(length, left));
}

REPLACE(int, clock_nanosleep, clockid_t clock, int flags, const struct timespec *time,
        struct timespec *left) {
    Wait wait;
    if (!(flags & TIMER_ABSTIME)) {
        wait = begin_sleep(CALLER, nanoseconds(time));
        return end_sleep(&wait, NEXT(clock_nanosleep)(clock, flags, time, left));
    }
    int status = NEXT(clock_nanosleep)(clock, flags, begin_wait(&wait, CALLER, clock, time), left);
    end_wait(&wait, status == 0);
    return status;
}

/* The body of a function whose last parameter is `deadline`; the rest of them come last here. */
#define WAIT(name, clock, timed_out, ...)                                                          \
    Wait wait;                                                                                     \
    int status = NEXT(name)(__VA_ARGS__, begin_wait(&wait, CALLER, clock, deadline));              \
    end_wait(&wait, timed_out);                                                                    \
    return status

typedef const struct timespec *Deadline;

/* A condition variable does not tell which clock it was given, but its deadline does. */
static clockid_t guess_clock(Deadline deadline) {
    return deadline && deadline->tv_sec < LONGEST_UPTIME_SECONDS ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

REPLACE(int, pthread_cond_timedwait, pthread_cond_t *cond, pthread_mutex_t *mutex,
        Deadline deadline) {
    WAIT(pthread_cond_timedwait, guess_clock(deadline), status == ETIMEDOUT, cond, mutex);
}

REPLACE(int, pthread_mutex_timedlock, pthread_mutex_t *mutex, Deadline deadline) {
    WAIT(pthread_mutex_timedlock, CLOCK_REALTIME, status == ETIMEDOUT, mutex);
}

REPLACE(int, pthread_rwlock_timedrdlock, pthread_rwlock_t *lock, Deadline deadline) {
    WAIT(pthread_rwlock_timedrdlock, CLOCK_REALTIME, status == ETIMEDOUT, lock);
}

REPLACE(int, pthread_rwlock_timedwrlock, pthread_rwlock_t *lock, Deadline deadline) {
    WAIT(pthread_rwlock_timedwrlock, CLOCK_REALTIME, status == ETIMEDOUT, lock);
}

REPLACE(int, pthread_timedjoin_np, pthread_t thread, void **result, Deadline deadline) {
    WAIT(pthread_timedjoin_np, CLOCK_REALTIME, status == ETIMEDOUT, thread, result);
}

REPLACE(int, sem_timedwait, sem_t *semaphore, Deadline deadline) {
    WAIT(sem_timedwait, CLOCK_REALTIME, status != 0 && errno == ETIMEDOUT, semaphore);
}

REPLACE(int, cnd_timedwait, cnd_t *cond, mtx_t *mutex, Deadline deadline) {
    WAIT(cnd_timedwait, CLOCK_REALTIME, status == thrd_timedout, cond, mutex);
}

REPLACE(int, mtx_timedlock, mtx_t *mutex, Deadline deadline) {
    WAIT(mtx_timedlock, CLOCK_REALTIME, status == thrd_timedout, mutex);
}

/* Only where glibc has them, since some libraries look for these at run time. */
#if __GLIBC_PREREQ(2, 30)
REPLACE(int, pthread_cond_clockwait, pthread_cond_t *cond, pthread_mutex_t *mutex, clockid_t clock,
        Deadline deadline) {
    WAIT(pthread_cond_clockwait, clock, status == ETIMEDOUT, cond, mutex, clock);
}

REPLACE(int, pthread_mutex_clocklock, pthread_mutex_t *mutex, clockid_t clock, Deadline deadline) {
    WAIT(pthread_mutex_clocklock, clock, status == ETIMEDOUT, mutex, clock);
}

REPLACE(int, pthread_rwlock_clockrdlock, pthread_rwlock_t *lock, clockid_t clock,
        Deadline deadline) {
    WAIT(pthread_rwlock_clockrdlock, clock, status == ETIMEDOUT, lock, clock);
}

REPLACE(int, pthread_rwlock_clockwrlock, pthread_rwlock_t *lock, clockid_t clock,
        Deadline deadline) {
    WAIT(pthread_rwlock_clockwrlock, clock, status == ETIMEDOUT, lock, clock);
}

REPLACE(int, sem_clockwait, sem_t *semaphore, clockid_t clock, Deadline deadline) {
    WAIT(sem_clockwait, clock, status != 0 && errno == ETIMEDOUT, semaphore, clock);
}
#endif

/* How std::future waits. False means that the time ran out. */
typedef bool FutexWait(void *self, unsigned *word, unsigned value, bool timed, int64_t seconds,
                       int64_t fraction);

static bool wait_for_future(FutexWait *next, const void *caller, clockid_t clock, void *self,
                            unsigned *word, unsigned value, bool timed, struct timespec deadline) {
    if (!timed)
        return next(self, word, value, false, deadline.tv_sec, deadline.tv_nsec);
    Wait wait;
    Deadline real = begin_wait(&wait, caller, clock, &deadline);
    bool woken = next(self, word, value, true, real->tv_sec, real->tv_nsec);
    end_wait(&wait, !woken);
    return woken;
}

#define FUTEX_WAIT(name)                                                                           \
    "_ZNSt28__atomic_futex_unsigned_base" name "EPjjbNSt6chrono8duration"                          \
    "IlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE"

REPLACE_SYMBOL(FUTEX_WAIT("19_M_futex_wait_until"), bool, future_system, void *self, unsigned *word,
               unsigned value, bool timed, int64_t seconds, int64_t fraction) {
    return wait_for_future(NEXT(future_system), CALLER, CLOCK_REALTIME, self, word, value, timed,
                           (struct timespec){seconds, fraction});
}

REPLACE_SYMBOL(FUTEX_WAIT("26_M_futex_wait_until_steady"), bool, future_steady, void *self,
               unsigned *word, unsigned value, bool timed, int64_t seconds, int64_t fraction) {
    return wait_for_future(NEXT(future_steady), CALLER, CLOCK_MONOTONIC, self, word, value, timed,
                           (struct timespec){seconds, fraction});
}
