#include "allocations.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOCATIONS = 1 << 16, MISSES_PER_CHANCE_HIT = 4 };
enum { COLUMNS = 120 }; /* a multiple of the size, in words, of most structs */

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

static uintptr_t word_at(const void *data, size_t index) {
    uintptr_t word;
    memcpy(&word, (const char *)data + index * sizeof word, sizeof word);
    return word;
}

/* A pointer just past an allocation's end is its own too. */
static const Allocation *pointee(uintptr_t word) {
    const Allocation *target = allocations_find(word);
    return target ? target : allocations_find(word - 1);
}

/* Within a sixteenth of its own value, which is some thousand blocks of 4 GiB on x86-64. */
static bool is_near_an_allocation(uintptr_t word) {
    size_t next = first_after(word);
    return (next < table_size && table[next]->start <= word + word / 16) ||
           (next > 0 && end_of(table[next - 1]) >= word - word / 16);
}

/* Among many integers, two neighbours may spell an address by chance, and which ones do differs
 * from run to run. But then more of them come near an allocation and miss it. Words are counted
 * by column, so that the pointers in one field of a struct don't vouch for another field. */
static bool find_pointer_columns(const void *data, size_t words, bool has_pointers[COLUMNS]) {
    size_t hits[COLUMNS] = {0}, misses[COLUMNS] = {0};
    /* Most words are turned away here, with no search. */
    uintptr_t lowest = table[0]->start / 2, span = 2 * end_of(table[table_size - 1]) - lowest;
    for (size_t i = 0; i < words; i++) {
        uintptr_t word = word_at(data, i);
        if (word - lowest > span)
            continue;
        if (pointee(word))
            hits[i % COLUMNS]++;
        else if (is_near_an_allocation(word))
            misses[i % COLUMNS]++;
    }
    bool any = false;
    size_t all_hits = 0, all_misses = 0;
    for (int column = 0; column < COLUMNS; column++) {
        has_pointers[column] = misses[column] < hits[column] * MISSES_PER_CHANCE_HIT;
        any |= has_pointers[column];
        all_hits += hits[column];
        all_misses += misses[column];
    }
    /* Misses can be too thinly spread for any one column to show them. */
    return any && all_misses < all_hits * COLUMNS / 2;
}

bool allocations_mask_pointers(const void *data, size_t bytes, void *masked) {
    size_t words = bytes / sizeof(uintptr_t);
    bool has_pointers[COLUMNS];
    if (!table_size || !find_pointer_columns(data, words, has_pointers))
        return false;
    if (masked != data)
        memcpy(masked, data, bytes);
    for (size_t i = 0; i < words; i++) {
        uintptr_t word = word_at(masked, i);
        const Allocation *target = has_pointers[i % COLUMNS] ? pointee(word) : NULL;
        if (!target)
            continue;
        word = (uintptr_t)target->number << 40 | (word - target->start);
        memcpy((char *)masked + i * sizeof word, &word, sizeof word);
    }
    return true;
}
