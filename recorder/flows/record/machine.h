/* A machine: this machine, set up to build and run lessons on one device at a time. */
#ifndef GPUREC_FLOWS_RECORD_MACHINE_H
#define GPUREC_FLOWS_RECORD_MACHINE_H

#include "base/lock.h"
#include "execute/runner.h"
#include "lesson/course.h"
#include "probe/probe.h"
#include "probe/toolkit.h"

/* Strings are borrowed, and NULL means the default. */
typedef struct {
    const char *device, *nvcc, *arch;
    bool build_only, no_trace, sanitize;
} MachineOptions;

typedef struct {
    MachineOptions options;
    RunKind kind;
    Probe *probe;     /* NULL with no GPU, as is `gpus` */
    GArray *gpus;     /* int: those chosen */
    Toolkit *toolkit; /* NULL where no lesson needs one and there is none */
    bool has_cuda;    /* some lesson needs nvcc, or the host back end */
    char *cache, *compilers, *tracer, *no_tracer_reason, *card;
    TempFolder *scratch;
    Lock *scratch_lock, *card_lock;

    /* Of the selected device. */
    int gpu;
    Builder builder;
    Runner runner;
    CardState state;
    gint64 state_time;
} Machine;

/* Starts the probe, so call it before a database is opened. It returns at once. */
Machine *machine_start(const MachineOptions *options, GError **error);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Finds the GPUs and what it takes to build these Lessons. */
bool machine_equip(Machine *machine, const GPtrArray *lessons, GError **error);

/* One for the host and for builds. */
guint machine_device_count(const Machine *machine);

/* Takes a device for this recorder alone. Returns a Run with its kind, environment, id and start.
 */
Run *machine_select(Machine *machine, guint device, GError **error);

/* Runs a program once and assesses it. Fails where the machine, not the lesson, is at fault. */
Sample *machine_sample(Machine *machine, const Program *program, bool traced, GError **error);

/* Whether a sanitizer is at hand. Ask only where a lesson needs CUDA. */
bool machine_can_inspect(const Machine *machine);

/* Builds the recipe for inspection, and adds the Inspections. */
bool machine_inspect(Machine *machine, const Recipe *recipe, const Rules *rules,
                     GPtrArray *inspections, GError **error);

#endif
