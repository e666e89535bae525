/* A rig: this machine, set up to build and run lessons on one device at a time. */
#ifndef GPUREC_APP_RIG_H
#define GPUREC_APP_RIG_H

#include "app/lock.h"
#include "execute/runner.h"
#include "lesson/course.h"
#include "probe/probe.h"
#include "probe/toolkit.h"

/* Strings are borrowed, and NULL means the default. */
typedef struct {
    const char *device, *nvcc, *arch;
    bool build_only, no_trace, sanitize;
} RigOptions;

typedef struct {
    RigOptions options;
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
} Rig;

/* Starts the probe, so call it before a database is opened. It returns at once. */
Rig *rig_start(const RigOptions *options, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Finds the GPUs and what it takes to build these Lessons. */
bool rig_equip(Rig *rig, const GPtrArray *lessons, GError **error);

/* One for the host and for builds. */
guint rig_device_count(const Rig *rig);

/* Takes a device for this recorder alone. Returns a Run with its kind, environment, id and start.
 */
Run *rig_select(Rig *rig, guint device, GError **error);

/* Runs a program once and assesses it. Fails where the machine, not the lesson, is at fault. */
Sample *rig_sample(Rig *rig, const Program *program, bool traced, GError **error);

/* Whether a sanitizer is at hand. Ask only where a lesson needs CUDA. */
bool rig_can_inspect(const Rig *rig);

/* Builds the recipe for inspection, and adds the Inspections. */
bool rig_inspect(Rig *rig, const Recipe *recipe, const Rules *rules, GPtrArray *inspections,
                 GError **error);

#endif
