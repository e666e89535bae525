/* Standing in for a function of libc or libstdc++, and reaching the real one.
 * Define the stand-in with REPLACE. Within it, CALLER is the return address and NEXT(name) is the
 * real function. All of it works before constructors have run, and nothing needs freeing. */
#ifndef GPUREC_PIN_NEXT_H
#define GPUREC_PIN_NEXT_H

#include <stdint.h>
#include <time.h>

typedef struct {
    const char *symbol;
    void *_Atomic address;
} Next;

/* The C name differs from the symbol, since prototypes vary with glibc and _FORTIFY_SOURCE. The
 * constructor spares later calls the loader's lock, which a signal handler must not take. */
#define REPLACE_SYMBOL(symbol, type, name, ...)                                                    \
    static Next next_##name = {symbol, NULL};                                                      \
    __attribute__((constructor)) static void find_##name(void) {                                   \
        next_find(&next_##name);                                                                   \
    }                                                                                              \
    __attribute__((visibility("default"))) type pin_##name(__VA_ARGS__) __asm__(symbol);           \
    type pin_##name(__VA_ARGS__)
#define REPLACE(type, name, ...) REPLACE_SYMBOL(#name, type, name, __VA_ARGS__)
#define CALLER __builtin_return_address(0)
#define NEXT(name) ((__typeof__(&pin_##name))next_for(&next_##name, CALLER))

/* NULL if no library in the global scope has the function. */
void *next_find(Next *next);

/* Also looks among the libraries that only `caller` can see. Never NULL. */
void *next_for(Next *next, const void *caller);

/* Times are in nanoseconds throughout. */
#define SECOND INT64_C(1000000000)

/* What the machine's clock really says. */
int64_t real_time(clockid_t clock);

static inline struct timespec to_timespec(int64_t time) {
    return (struct timespec){time / SECOND, time % SECOND};
}

#endif
