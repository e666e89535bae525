/* What lessons are built for and run on during a night: one GPU, or the host. Opening a Device
 * locks the card against other recorders, chooses the target to compile for, and describes the
 * card and the compilers in a new Run. Start with a Machine from machine.h, then for each index
 * below machine_device_count:
 *
 *     g_autoptr(Device) device = device_open(machine, index, error);
 *     builder_build(&device->builder, recipe, &product, error);           for each lesson
 *     device_sample(device, &(Program){recipe, &product, rules}, ...);    for each execution
 *
 * The Machine must outlive the Device. Nothing here touches the database: the caller stores the
 * Run and the samples. */
#ifndef GPUREC_FLOWS_RECORD_DEVICE_H
#define GPUREC_FLOWS_RECORD_DEVICE_H

#include "execute/runner.h"
#include "flows/record/machine.h"

/* Owns its fields, except `machine`. Take a reference to keep `run` after closing the device. */
typedef struct {
    const Machine *machine;
    Run *run;        /* has its kind, environment, id and start; the caller adds the rest */
    int gpu;         /* the card's index in the probe */
    Lock *card_lock; /* NULL on the host and for --build-only */
    char *compilers; /* their versions and build variables, as part of the build cache's key */
    Python *python;  /* NULL where the machine has no interpreter */
    Builder builder;
    Runner runner;
    CardState state;   /* the card's latest reading, reused while it is fresh */
    gint64 state_time; /* of that reading, by the monotonic clock */
} Device;

/* Waits while another recorder has the card. Fails if the toolkit can't build for it. */
Device *device_open(const Machine *machine, guint index, GError **error);
/* For a command about one Lesson: equips the machine for it, and opens the first device. */
Device *device_open_for(Machine *machine, const Course *course, Lesson *lesson, GError **error);
/* Unlocks the card, and frees the device. */
void device_close(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_close)

/* Runs a built program once, and returns the Sample with its status. The caller frees it. A lesson
 * that fails still gives a Sample; NULL means that the machine is at fault, or an interrupt. */
Sample *device_sample(Device *device, const Program *program, RunMode mode, GError **error);

/* Brings `state` up to date. */
bool device_read_state(Device *device, GError **error);

#endif
