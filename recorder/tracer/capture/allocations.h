/* The program's CUDA allocations by address, with what kernels have done to each.
 *
 * Every call goes between allocations_lock and allocations_unlock, and an Allocation may be used
 * only until then. Nothing that waits for the GPU may be done while the lock is held. */
#ifndef GPUREC_TRACER_CAPTURE_ALLOCATIONS_H
#define GPUREC_TRACER_CAPTURE_ALLOCATIONS_H

#include "signature.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_TYPED_PARTS = 8, MOST_SNAPSHOTS = 4 };

typedef enum {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_MAPPED, /* the host's own, which kernels can reach */
} MemoryKind;

/* The digest of an allocation at one time. */
typedef struct {
    bool taken;
    uint64_t xxh3;
    uint64_t unmasked;       /* with pointers as they are, to compare with an upload */
    const Signature *kernel; /* the last that was given it */
    int parameter;
    size_t launches; /* of the whole program, until then */
} Snapshot;

typedef struct {
    uintptr_t start;
    size_t width, rows, pitch;
    MemoryKind kind;
    bool own; /* the program made it, and no library */
    bool freed;
    size_t number; /* from 1, in the order of allocation */

    /* From each offset on, it holds values of that type. */
    struct {
        size_t offset;
        const char *type;
    } parts[MOST_TYPED_PARTS];
    int part_count;

    Snapshot last_use; /* not taken */
    bool several_uses; /* it was given to different kernels, or as different parameters */
    bool program_used; /* by a kernel that is not CUB's or Thrust's */
    bool passed_on;    /* its last launch read it to make another result */
    size_t unseen;     /* how many bytes have not been looked at since a kernel could write them */
    Snapshot upload;   /* of what the host last filled it with */
    bool uploaded;     /* in part or whole, ever */
    bool host_wrote;   /* since its last launch */
    Snapshot snapshots[MOST_SNAPSHOTS + 1];
    int snapshot_count;
} Allocation;

void allocations_lock(void);
void allocations_unlock(void);

/* Replaces those that it overlaps. NULL past a limit. */
Allocation *allocations_add(uintptr_t start, size_t width, size_t rows, size_t pitch);
/* The one that holds this address, live or freed; or NULL. */
Allocation *allocations_find(uintptr_t address);
/* In the order of their addresses; NULL past the last. */
Allocation *allocations_at(size_t index);

/* Notes that it holds values of `type` from this address on. */
void allocation_set_type(Allocation *allocation, uintptr_t address, const char *type);
/* The type of all these bytes, or NULL. */
const char *allocation_type(const Allocation *allocation, uintptr_t address, size_t bytes);

/* Copies `bytes` to `masked`, with each pointer into an allocation replaced by its number and
 * offset, which are the same in every run. Integers that spell an address by chance are left as
 * they are. Returns false, with no copy, where there is no pointer. */
bool allocations_mask_pointers(const void *data, size_t bytes, void *masked);

#endif
