/* The C library's seeding functions. They mark a call of time() as a seed, and take the process id
 * out of a seed. getpid itself must stay real: signals, file names and the CUDA runtime need it. */
#include "next.h"
#include "scope.h"
#include "sequence.h"
#include "timeline.h"

#include <sys/types.h>

/* What getpid told this thread since it last seeded; 0 if it did not ask. */
static _Thread_local pid_t asked_pid;

REPLACE(pid_t, getpid, void) {
    pid_t pid = NEXT(getpid)();
    if (scope_fixes(CALLER))
        asked_pid = pid;
    return pid;
}

static bool is_mixture(uint32_t seed, uint32_t now, uint32_t pid) {
    return seed == (now ^ pid) || seed == now + pid || seed == now - pid || seed == now * pid ||
           seed == (now ^ (pid << 16)) || seed == now + (pid << 16);
}

/* All three generators use 32 bits of a seed. */
static uint32_t repeatable(const void *caller, uint32_t seed) {
    if (!scope_fixes(caller))
        return seed;
    uint32_t now = timeline_seeded(), pid = asked_pid;
    asked_pid = 0;
    return pid && is_mixture(seed, now, pid) ? now ^ (uint32_t)sequence_process() : seed;
}

REPLACE(void, srand, unsigned seed) {
    NEXT(srand)(repeatable(CALLER, seed));
}

REPLACE(void, srandom, unsigned seed) {
    NEXT(srandom)(repeatable(CALLER, seed));
}

REPLACE(void, srand48, long seed) {
    NEXT(srand48)(repeatable(CALLER, seed));
}
