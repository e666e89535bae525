/* One GPU, or the host, taken for this recorder alone and ready to build and run lessons.
 *
 *     device = device_open(machine, index, ...);     begins device->run
 *     builder_build(&device->builder, ...); device_sample(device, ...)
 *     device_close(device); */
#ifndef GPUREC_FLOWS_RECORD_DEVICE_H
#define GPUREC_FLOWS_RECORD_DEVICE_H

#include "execute/runner.h"
#include "flows/record/machine.h"

/* Owns its fields, except `machine`. */
typedef struct {
    const Machine *machine;
    Run *run; /* with its kind, environment, id and start */
    int gpu;  /* the probe's index */
    Lock *card_lock;
    char *compilers;
    Builder builder;
    Runner runner;
    CardState state;
    gint64 state_time;
} Device;

/* `index` is below machine_device_count. It waits while another recorder has the card. */
Device *device_open(const Machine *machine, guint index, GError **error);
void device_close(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_close)

/* Runs a program once and assesses it. Fails where the machine, not the lesson, is at fault. */
Sample *device_sample(Device *device, const Program *program, RunMode mode, GError **error);

/* Brings `state` up to date. */
bool device_read_state(Device *device, GError **error);

/* Builds the recipe for inspection, and adds the Inspections. */
bool device_inspect(Device *device, const Recipe *recipe, const Rules *rules,
                    GPtrArray *inspections, GError **error);

#endif
