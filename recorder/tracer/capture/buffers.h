/* Following a program's buffers through its kernels: their types, the results that nobody copies
 * back, and with $GPUREC_STEPS, their contents around each launch. docs/tracer.md has the events.
 *
 *     buffers_start(...)                            once
 *     buffers_allocated(...); buffers_uploaded(...)
 *     buffers_note_argument(...); buffers_launching(...); the launch; buffers_launched(...)
 *     buffers_copied(...)
 *     buffers_synchronized(); buffers_release(...); buffers_release_all()
 *
 * The calls of the last line, and buffers_launching and buffers_launched where buffers_stepping,
 * read memory, so the device must be idle. The calls that end in _due say whether it is worth
 * waiting for that. All are thread-safe. */
#ifndef GPUREC_TRACER_CAPTURE_BUFFERS_H
#define GPUREC_TRACER_CAPTURE_BUFFERS_H

#include "allocations.h"
#include "values.h"

/* Where a copy to the host comes from. */
typedef struct {
    const char *type; /* or NULL */
    size_t buffer;    /* its allocation's number, or 0 */
    size_t launches;  /* of the whole program, before the copy */
} CopySource;

enum { MOST_ARGUMENTS = 64 };

/* A launch under way. Start with `kernel` set and the rest zero. */
typedef struct {
    const Signature *kernel;
    size_t number;
    int count;
    struct {
        uintptr_t start; /* of an allocation */
        int parameter;
        bool read_only;
    } arguments[MOST_ARGUMENTS];
} Launch;

/* `emit` appends one line to the trace. */
void buffers_start(DeviceReader *reader, void (*emit)(const char *line));
bool buffers_stepping(void);

/* `own` is false for what a library allocates for itself. */
void buffers_allocated(uintptr_t start, size_t width, size_t rows, size_t pitch, MemoryKind kind,
                       bool own);
/* `from` is NULL where the bytes are not in one piece. */
void buffers_uploaded(uintptr_t to, const void *from, size_t bytes);
CopySource buffers_copied(uintptr_t from, size_t bytes);

/* Looks for pointers in the bytes of one parameter, or with -1, of any. */
void buffers_note_argument(Launch *launch, int parameter, const void *value, size_t bytes);
void buffers_launching(Launch *launch);
void buffers_launched(const Launch *launch);

/* The host may now read managed and mapped memory, and then write over it. */
bool buffers_synchronized_due(void);
void buffers_synchronized(void);
bool buffers_release_due(uintptr_t start);
/* With `readable` false, as after a fault, it is only forgotten. */
void buffers_release(uintptr_t start, bool readable);
void buffers_release_all(void);

#endif
