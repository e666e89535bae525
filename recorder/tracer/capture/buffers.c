#include "buffers.h"

#include "../digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RESULT_BUFFERS = 2000, MOST_STEPS = 4096 };
static const size_t largest_buffer = (size_t)2 << 30;
static const uint64_t most_bytes_read = (uint64_t)8 << 30;

static DeviceReader *read_device;
static void (*emit_line)(const char *line);
static bool stepping;
/* Under the allocations' lock. */
static size_t launch_count, result_buffers;
static uint64_t bytes_read, bytes_allocated, peak_gib;
static bool shared_memory_unseen;

void buffers_start(DeviceReader *reader, void (*emit)(const char *line)) {
    read_device = reader;
    emit_line = emit;
    stepping = getenv("GPUREC_STEPS");
    emit("{\"event\":\"watch\"}\n");
}

bool buffers_stepping(void) {
    return stepping && __atomic_load_n(&launch_count, __ATOMIC_RELAXED) <= MOST_STEPS;
}

static Allocation *find_live(uintptr_t address) {
    Allocation *allocation = allocations_find(address);
    return allocation && !allocation->freed ? allocation : NULL;
}

static size_t bytes_of(const Allocation *allocation) {
    return allocation->width * allocation->rows;
}

static const char *type_of(const Allocation *allocation) {
    return allocation_type(allocation, allocation->start, allocation->rows * allocation->pitch);
}

void buffers_allocated(uintptr_t start, size_t width, size_t rows, size_t pitch, MemoryKind kind,
                       bool own) {
    allocations_lock();
    Allocation *allocation = allocations_add(start, width, rows, pitch);
    if (allocation) {
        allocation->kind = kind;
        allocation->own = own;
        bytes_allocated += rows * pitch;
    }
    char line[64] = "";
    if (bytes_allocated >> 30 > peak_gib)
        snprintf(line, sizeof line, "{\"event\":\"peak\",\"gib\":%" PRIu64 "}\n",
                 peak_gib = bytes_allocated >> 30);
    allocations_unlock();
    if (*line)
        emit_line(line);
}

/* Any type keeps pointers from being masked. */
static bool digest_unmasked(const Region *region, DeviceReader *reader, uint64_t *xxh3) {
    return values_digest(region, reader, "u8", xxh3, NULL);
}

/* An input is often passed as a pointer that could be written. Its digest shows that it wasn't. */
void buffers_uploaded(uintptr_t to, const void *from, size_t bytes) {
    allocations_lock();
    const Allocation *target = find_live(to);
    bool whole = from && target && target->own && target->start == to &&
                 bytes_of(target) == bytes && bytes <= largest_buffer;
    allocations_unlock();
    Region region = {(const char *)from, bytes, 1, 1, 0, 0};
    uint64_t xxh3 = 0;
    whole = whole && digest_unmasked(&region, NULL, &xxh3);
    allocations_lock();
    Allocation *allocation = find_live(to);
    if (allocation) {
        allocation->uploaded = allocation->host_wrote = true;
        allocation->upload.taken = whole;
        allocation->upload.unmasked = xxh3;
    }
    allocations_unlock();
}

CopySource buffers_copied(uintptr_t from, size_t bytes) {
    allocations_lock();
    CopySource source = {NULL, 0, launch_count};
    Allocation *allocation = find_live(from), *other;
    if (allocation) {
        source.type = allocation_type(allocation, from, bytes);
        source.buffer = allocation->number;
        /* What went into the launch that made this result was on its way to it. */
        for (size_t i = 0;
             allocation->unseen == bytes_of(allocation) && (other = allocations_at(i)); i++)
            other->passed_on |= other != allocation && other->several_uses &&
                                other->last_use.launches == allocation->last_use.launches;
        allocation->unseen -= bytes < allocation->unseen ? bytes : allocation->unseen;
    }
    allocations_unlock();
    return source;
}

static void note_pointer(Launch *launch, int index, Parameter parameter, uintptr_t pointer) {
    Allocation *allocation = find_live(pointer);
    if (!allocation)
        return;
    if (parameter.type)
        allocation_set_type(allocation, pointer, parameter.type);
    int at = 0;
    while (at < launch->count && launch->arguments[at].start != allocation->start)
        at++;
    bool known = at < launch->count;
    if (at == MOST_ARGUMENTS || (known && (index < 0 || parameter.read_only)))
        return;
    launch->count += !known;
    launch->arguments[at].start = allocation->start;
    launch->arguments[at].parameter = index;
    launch->arguments[at].read_only = parameter.read_only;
}

void buffers_note_argument(Launch *launch, int parameter, const void *value, size_t bytes) {
    Parameter declared = {NULL, false};
    if (parameter >= 0 && parameter < MOST_PARAMETERS && bytes == sizeof(uintptr_t))
        declared = launch->kernel->parameters[parameter];
    allocations_lock();
    for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += sizeof(uintptr_t)) {
        uintptr_t pointer;
        memcpy(&pointer, (const char *)value + at, sizeof pointer);
        note_pointer(launch, parameter, declared, pointer);
    }
    allocations_unlock();
}

static bool is_as_uploaded(const Allocation *allocation, const Snapshot *snapshot) {
    return snapshot->taken && allocation->upload.taken &&
           snapshot->unmasked == allocation->upload.unmasked;
}

/* Digests and keeps a copy of an Allocation's memory, unless it is just what the host put there. */
static Snapshot take_snapshot(const Allocation *allocation) {
    Snapshot snapshot = allocation->last_use;
    allocations_lock();
    snapshot.taken = bytes_of(allocation) <= largest_buffer &&
                     (bytes_read += bytes_of(allocation)) <= most_bytes_read;
    allocations_unlock();
    Region region = {(const char *)allocation->start,
                     allocation->width,
                     allocation->rows,
                     1,
                     allocation->pitch,
                     0};
    DeviceReader *reader = allocation->kind == MEMORY_MAPPED ? NULL : read_device;
    const char *type = type_of(allocation);
    snapshot.taken = snapshot.taken && values_digest(&region, reader, type, &snapshot.xxh3, NULL);
    snapshot.unmasked = snapshot.xxh3;
    if (snapshot.taken && !type && allocation->upload.taken &&
        !is_as_uploaded(allocation, &snapshot))
        snapshot.taken = digest_unmasked(&region, reader, &snapshot.unmasked);
    if (snapshot.taken && (stepping || !is_as_uploaded(allocation, &snapshot)))
        values_keep(&region, reader, type, snapshot.xxh3);
    return snapshot;
}

/* A mangled name needs no escaping, and any other name is left out. */
static void emit_snapshot(const char *event, const Allocation *allocation,
                          const Snapshot *snapshot) {
    const char *name = snapshot->kernel->name, *type = type_of(allocation);
    size_t plain = 0;
    while (name[plain] >= ' ' && name[plain] <= '~' && name[plain] != '"' && name[plain] != '\\')
        plain++;
    char digest[24] = "null", *line = NULL;
    if (snapshot->taken)
        snprintf(digest, sizeof digest, "\"%016" PRIx64 "\"", snapshot->xxh3);
    if (asprintf(&line,
                 "{\"event\":\"%s\",\"bytes\":%zu,\"xxh3\":%s,\"type\":\"%s\",\"after\":\"%s\","
                 "\"parameter\":%d,\"buffer\":%zu,\"launches\":%zu}\n",
                 event, bytes_of(allocation), digest, type ? type : "bytes",
                 name[plain] ? "" : name, snapshot->parameter, allocation->number,
                 snapshot->launches) < 0)
        return;
    emit_line(line);
    free(line);
}

static void emit_steps(const Launch *launch, bool before) {
    for (int i = 0; i < launch->count; i++) {
        allocations_lock();
        Allocation *live = find_live(launch->arguments[i].start), copy;
        if (live)
            copy = *live;
        allocations_unlock();
        if (!live || (before && !copy.host_wrote && copy.kind == MEMORY_DEVICE))
            continue;
        copy.last_use.kernel = launch->kernel;
        copy.last_use.parameter = launch->arguments[i].parameter;
        copy.last_use.launches = launch->number;
        bool unchanged = !before && launch->arguments[i].read_only;
        Snapshot snapshot = unchanged ? copy.last_use : take_snapshot(&copy);
        emit_snapshot(before ? "upload" : unchanged ? "input" : "output", &copy, &snapshot);
    }
}

static void record_use(Allocation *allocation, const Launch *launch, int index) {
    Snapshot *use = &allocation->last_use;
    int parameter = launch->arguments[index].parameter;
    allocation->several_uses |=
        use->kernel && (use->kernel != launch->kernel || use->parameter != parameter);
    allocation->program_used |= !launch->kernel->of_library;
    allocation->host_wrote = false;
    allocation->passed_on = launch->arguments[index].read_only;
    if (!allocation->passed_on) {
        allocation->unseen = bytes_of(allocation);
        shared_memory_unseen |= allocation->kind != MEMORY_DEVICE;
    }
    use->kernel = launch->kernel;
    use->parameter = parameter;
    use->launches = launch->number;
}

/* A device buffer that this kernel alone is given, and that the host never filled, is its output.
 * The buffers that come to it from other kernels are then its inputs. */
void buffers_launching(Launch *launch) {
    allocations_lock();
    launch->number = ++launch_count;
    allocations_unlock();
    if (buffers_stepping())
        emit_steps(launch, true);
    allocations_lock();
    bool has_output = false;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < launch->count; i++) {
            Allocation *allocation = find_live(launch->arguments[i].start);
            if (allocation && pass == 0) {
                record_use(allocation, launch, i);
                has_output |= allocation->own && allocation->kind == MEMORY_DEVICE &&
                              !allocation->passed_on && !allocation->several_uses &&
                              !allocation->uploaded;
            } else if (allocation) {
                allocation->passed_on |= has_output && allocation->several_uses;
            }
        }
    }
    allocations_unlock();
}

void buffers_launched(const Launch *launch) {
    if (buffers_stepping())
        emit_steps(launch, false);
}

/* Whether it may hold a result: not scratch memory, and not a step on the way to another result. */
static bool may_be_result(const Allocation *allocation) {
    return !allocation->freed && allocation->own && allocation->program_used &&
           !allocation->passed_on;
}

static bool has_unseen_result(const Allocation *allocation) {
    return may_be_result(allocation) && allocation->unseen && result_buffers <= MOST_RESULT_BUFFERS;
}

bool buffers_synchronized_due(void) {
    return __atomic_load_n(&shared_memory_unseen, __ATOMIC_RELAXED);
}

void buffers_synchronized(void) {
    allocations_lock();
    shared_memory_unseen = false;
    Allocation *allocation;
    for (size_t i = 0; (allocation = allocations_at(i)); i++) {
        if (allocation->kind == MEMORY_DEVICE || !has_unseen_result(allocation) ||
            allocation->snapshot_count == MOST_SNAPSHOTS)
            continue;
        Allocation copy = *allocation;
        allocation->unseen = 0;
        allocations_unlock();
        Snapshot snapshot = take_snapshot(&copy);
        allocations_lock();
        allocation = find_live(copy.start);
        if (allocation && allocation->snapshot_count < MOST_SNAPSHOTS)
            allocation->snapshots[allocation->snapshot_count++] = snapshot;
    }
    allocations_unlock();
}

bool buffers_release_due(uintptr_t start) {
    allocations_lock();
    const Allocation *allocation = find_live(start);
    bool due = allocation && has_unseen_result(allocation);
    allocations_unlock();
    return due;
}

void buffers_release(uintptr_t start, bool readable) {
    allocations_lock();
    Allocation *live = find_live(start), copy;
    bool unseen = live && has_unseen_result(live);
    bool tells = live && may_be_result(live) && (unseen || live->snapshot_count) &&
                 result_buffers <= MOST_RESULT_BUFFERS;
    if (live) {
        copy = *live;
        live->freed = true;
        bytes_allocated -= live->rows * live->pitch;
    }
    /* The first that is over the limit is reported as unread, and stands for the rest. */
    readable = readable && (result_buffers += tells) <= MOST_RESULT_BUFFERS;
    allocations_unlock();
    if (!tells)
        return;
    if (unseen)
        copy.snapshots[copy.snapshot_count++] = readable ? take_snapshot(&copy) : copy.last_use;
    for (int i = 0; i < copy.snapshot_count; i++)
        if (!is_as_uploaded(&copy, &copy.snapshots[i]))
            emit_snapshot("memory", &copy, &copy.snapshots[i]);
}

/* In the order of allocation, since that of their addresses differs from run to run. */
void buffers_release_all(void) {
    for (;;) {
        allocations_lock();
        const Allocation *first = NULL;
        Allocation *allocation;
        for (size_t i = 0; (allocation = allocations_at(i)); i++) {
            allocation->freed |= !may_be_result(allocation) ||
                                 result_buffers > MOST_RESULT_BUFFERS ||
                                 (!allocation->unseen && !allocation->snapshot_count);
            if (!allocation->freed && (!first || allocation->number < first->number))
                first = allocation;
        }
        uintptr_t start = first ? first->start : 0;
        allocations_unlock();
        if (!first)
            return;
        buffers_release(start, true);
    }
}
