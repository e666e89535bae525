#include "allocations.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOCATIONS = 1 << 16, MOST_MISSES_PER_POINTER = 16 };

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static Allocation *table[MOST_ALLOCATIONS]; /* by address */
static size_t table_size, allocations_made;

void allocations_lock(void) {
    pthread_mutex_lock(&table_lock);
}

void allocations_unlock(void) {
    pthread_mutex_unlock(&table_lock);
}

static uintptr_t end_of(const Allocation *allocation) {
    return allocation->start + allocation->rows * allocation->pitch;
}

/* The index of the first that ends after this address. */
static size_t first_after(uintptr_t address) {
    size_t low = 0, high = table_size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(table[middle]) > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

Allocation *allocations_add(uintptr_t start, size_t width, size_t rows, size_t pitch) {
    size_t first = first_after(start), last = first;
    while (last < table_size && table[last]->start < start + rows * pitch)
        last++;
    bool fits = rows * pitch > 0 && (last > first || table_size < MOST_ALLOCATIONS);
    Allocation *allocation = fits ? (Allocation *)calloc(1, sizeof *allocation) : NULL;
    if (!allocation)
        return NULL;
    for (size_t i = first; i < last; i++)
        free(table[i]);
    memmove(table + first + 1, table + last, (table_size - last) * sizeof *table);
    table_size += 1 - (last - first);
    allocation->start = start;
    allocation->width = width;
    allocation->rows = rows;
    allocation->pitch = pitch;
    allocation->number = ++allocations_made;
    return table[first] = allocation;
}

Allocation *allocations_at(size_t index) {
    return index < table_size ? table[index] : NULL;
}

Allocation *allocations_find(uintptr_t address) {
    if (!table_size || address < table[0]->start)
        return NULL;
    Allocation *allocation = allocations_at(first_after(address));
    return allocation && allocation->start <= address ? allocation : NULL;
}

static bool is_real(const char *type) {
    return *type == 'f' || *type == 'b';
}

/* Kernels that only move data often take floats as integers, and never the other way round. */
void allocation_set_type(Allocation *allocation, uintptr_t address, const char *type) {
    size_t offset = address - allocation->start;
    int at = 0, count = allocation->part_count;
    while (at < count && allocation->parts[at].offset <= offset)
        at++;
    if (at && allocation->parts[at - 1].offset == offset) {
        if (is_real(type) || !is_real(allocation->parts[at - 1].type))
            allocation->parts[at - 1].type = type;
    } else if (count < MOST_TYPED_PARTS && !(at && !strcmp(allocation->parts[at - 1].type, type))) {
        memmove(allocation->parts + at + 1, allocation->parts + at,
                (count - at) * sizeof *allocation->parts);
        allocation->parts[at].offset = offset;
        allocation->parts[at].type = type;
        allocation->part_count++;
    }
}

const char *allocation_type(const Allocation *allocation, uintptr_t address, size_t bytes) {
    size_t offset = address - allocation->start;
    const char *type = NULL;
    for (int i = 0; i < allocation->part_count && allocation->parts[i].offset < offset + bytes;
         i++) {
        if (type && allocation->parts[i].offset > offset &&
            strcmp(type, allocation->parts[i].type) != 0)
            return NULL;
        type = allocation->parts[i].type;
    }
    return type;
}

static uintptr_t word_at(const void *data, size_t at) {
    uintptr_t word;
    memcpy(&word, (const char *)data + at, sizeof word);
    return word;
}

/* A pointer just past an allocation's end is its own too. */
static const Allocation *pointee(uintptr_t word) {
    const Allocation *target = allocations_find(word);
    return target ? target : allocations_find(word - 1);
}

/* Among many integers, two neighbours may spell an address by chance, and which ones do differs
 * from run to run. But then far more of them come close to an allocation and miss it. */
static bool holds_pointers(const void *data, size_t bytes) {
    if (!table_size)
        return false;
    uintptr_t margin = table[0]->start / 16, lowest = table[0]->start - margin;
    uintptr_t span = end_of(table[table_size - 1]) + margin - lowest;
    size_t hits = 0, misses = 0;
    for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += sizeof(uintptr_t)) {
        uintptr_t word = word_at(data, at);
        if (word - lowest > span)
            continue;
        bool hit = pointee(word);
        hits += hit;
        misses += !hit;
    }
    return hits && misses <= hits * MOST_MISSES_PER_POINTER;
}

bool allocations_mask_pointers(const void *data, size_t bytes, void *masked) {
    if (!holds_pointers(data, bytes))
        return false;
    if (masked != data)
        memcpy(masked, data, bytes);
    for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += sizeof(uintptr_t)) {
        uintptr_t word = word_at(masked, at);
        const Allocation *target = pointee(word);
        if (!target)
            continue;
        word = (uintptr_t)target->number << 40 | (word - target->start);
        memcpy((char *)masked + at, &word, sizeof word);
    }
    return true;
}
