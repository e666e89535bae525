#include "sequence.h"

#include "scope.h"

#include <pthread.h>
#include <string.h>

static uint64_t process;
static _Atomic uint64_t draws, forks;

/* SplitMix64: the value at a position of the sequence that starts from `seed`. */
static uint64_t value_at(uint64_t seed, uint64_t position) {
    uint64_t bits = seed + position * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static void count_fork(void) {
    forks++;
}

static void become_child(void) {
    process = value_at(~process, forks);
}

__attribute__((constructor)) static void watch_forks(void) {
    if (scope_is_fixed())
        pthread_atfork(count_fork, NULL, become_child);
}

uint64_t sequence_next(void) {
    return value_at(process, ++draws);
}

void sequence_fill(void *buffer, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t value = sequence_next();
        memcpy((char *)buffer + at, &value, size - at < sizeof value ? size - at : sizeof value);
    }
}

uint64_t sequence_process(void) {
    return process;
}
