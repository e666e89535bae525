/* A set of small numbers, at one bit each. */
#ifndef GPUREC_BASE_BITSET_H
#define GPUREC_BASE_BITSET_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint size; /* members are below it */
    guint64 words[];
} Bitset;

/* Empty. Free it with g_free. */
Bitset *bitset_new(guint size);

static inline void bitset_add(Bitset *set, guint number) {
    set->words[number / 64] |= (guint64)1 << number % 64;
}

static inline bool bitset_has(const Bitset *set, guint number) {
    return set->words[number / 64] >> number % 64 & 1;
}

/* The least member that is `from` or more; the set's size where there is none. */
guint bitset_next(const Bitset *set, guint from);

/* How many members are `start` or more, and below `end`. */
guint bitset_count(const Bitset *set, guint start, guint end);

#endif
