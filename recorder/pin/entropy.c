/* The functions that hand out randomness. */
#include "next.h"
#include "scope.h"
#include "sequence.h"

#include <sys/types.h>

REPLACE_SYMBOL("_ZNSt13random_device9_M_getvalEv", unsigned, random_device, void *self) {
    return scope_fixes(CALLER) ? (unsigned)sequence_next() : NEXT(random_device)(self);
}

/* The real calls come first, so that bad arguments fail as they would. */
REPLACE(ssize_t, getrandom, void *buffer, size_t size, unsigned flags) {
    ssize_t count = NEXT(getrandom)(buffer, size, flags);
    if (count > 0 && scope_fixes(CALLER))
        sequence_fill(buffer, count);
    return count;
}

REPLACE(int, getentropy, void *buffer, size_t size) {
    int status = NEXT(getentropy)(buffer, size);
    if (status == 0 && scope_fixes(CALLER))
        sequence_fill(buffer, size);
    return status;
}

#if __GLIBC_PREREQ(2, 36)
REPLACE(uint32_t, arc4random, void) {
    return scope_fixes(CALLER) ? (uint32_t)sequence_next() : NEXT(arc4random)();
}

REPLACE(void, arc4random_buf, void *buffer, size_t size) {
    if (scope_fixes(CALLER))
        sequence_fill(buffer, size);
    else
        NEXT(arc4random_buf)(buffer, size);
}

REPLACE(uint32_t, arc4random_uniform, uint32_t bound) {
    if (bound == 0 || !scope_fixes(CALLER))
        return NEXT(arc4random_uniform)(bound);
    return (uint32_t)(sequence_next() % bound);
}
#endif
