/* Which calls the library acts on, and how. It is loaded with LD_PRELOAD, and reads:
 *   GPUREC_PIN_ROOT=DIR  the program is the executable and the shared objects under DIR; a process
 *                        whose executable lies elsewhere is left alone
 *   GPUREC_PIN=fixed     the program's clocks and randomness are the same in every run
 *   GPUREC_PIN=shift:N   its time of day is earlier, by an amount that N (1 to 100000) picks
 * With either missing or wrong it does nothing.
 * Call these in any order, from any thread or signal handler. They leave errno as it was. */
#ifndef GPUREC_PIN_SCOPE_H
#define GPUREC_PIN_SCOPE_H

#include <stdbool.h>
#include <stdint.h>

/* A place in the program that calls the library. The fields are the timeline's to use. */
typedef struct {
    unsigned calls;
    unsigned seedings;
} Site;

bool scope_is_fixed(void);

/* How far the time of day is set back; 0 unless it is shifted. */
int64_t scope_shift(void);

/* The site at a return address, which is never freed. NULL if the call is to be left alone. */
Site *scope_site(const void *caller);

/* Whether the call is the program's, and its seeds are fixed. */
bool scope_fixes(const void *caller);

/* Whether the address is in libstdc++, which may be working for the program or for a library. */
bool scope_in_libstdcxx(const void *caller);

#endif
