/* What a night needs of this machine: its GPUs, a toolkit, the tracer and scratch space.
 *
 *     machine = machine_start(options, ...);     before a database is opened
 *     machine_equip(machine, course, lessons, ...);
 *     device_open(machine, index, ...)           for each device; see device.h
 *     machine_free(machine); */
#ifndef GPUREC_FLOWS_RECORD_MACHINE_H
#define GPUREC_FLOWS_RECORD_MACHINE_H

#include "base/lock.h"
#include "lesson/course.h"
#include "probe/probe.h"
#include "probe/toolkit.h"

/* Strings are borrowed, and NULL means the default. */
typedef struct {
    const char *device, *nvcc, *arch;
    bool build_only, no_trace, sanitize, no_sanitize;
    bool repeat; /* every lesson gets the repeats that a baseline needs */
} MachineOptions;

typedef struct {
    MachineOptions options;
    RunKind kind;
    Probe *probe;     /* NULL with no GPU, as is `gpus` */
    GArray *gpus;     /* int: those chosen */
    Toolkit *toolkit; /* NULL where no lesson needs one and there is none */
    bool has_cuda;    /* some lesson needs nvcc, or the host back end */
    char *cache, *tracer, *no_tracer_reason;
    char *pin, *values; /* the library that pins seeds, and the value cache; each may be NULL */
    char *interpreter, *digests; /* for Python lessons; each may be NULL */
    TempFolder *scratch;
    Lock *scratch_lock;
} Machine;

/* Starts the probe, so call it before a database is opened. It returns at once. */
Machine *machine_start(const MachineOptions *options, GError **error);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Finds the GPUs and what it takes to build these Lessons. */
bool machine_equip(Machine *machine, const Course *course, const GPtrArray *lessons,
                   GError **error);

/* One for the host and for builds. */
guint machine_device_count(const Machine *machine);

/* Whether a sanitizer is at hand. Ask only where a lesson needs CUDA. */
bool machine_can_inspect(const Machine *machine);

#endif
