#include "base/bitset.h"

Bitset *bitset_new(guint size) {
    Bitset *set = g_malloc0(sizeof *set + (size / 64 + 1) * sizeof *set->words);
    set->size = size;
    return set;
}

guint bitset_next(const Bitset *set, guint from) {
    for (; from < set->size; from += 64 - from % 64) {
        guint64 rest = set->words[from / 64] >> from % 64;
        if (rest)
            return from + (guint)__builtin_ctzll(rest);
    }
    return set->size;
}

guint bitset_count(const Bitset *set, guint start, guint end) {
    guint count = 0;
    for (; start < end; start += 64 - start % 64) {
        guint64 rest = set->words[start / 64] >> start % 64;
        if (end - start < 64)
            rest &= ((guint64)1 << (end - start)) - 1;
        count += (guint)__builtin_popcountll(rest);
    }
    return count;
}
