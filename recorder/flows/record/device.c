#include "flows/record/device.h"

#include "assess/assess.h"
#include "base/each.h"
#include "base/embedded.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TARGET = 75, STATE_FRESH_US = 50 * 1000 };

static bool emulates(const Machine *machine) {
    return machine->has_cuda && machine->kind == RUN_HOST;
}

/* 1300 for "13.0" or "13.0.88"; 0 for NULL. */
static int version_number(const char *version) {
    char *point = NULL;
    int major = version ? (int)strtol(version, &point, 10) : 0;
    return major * 100 + (point && *point == '.' ? (int)strtol(point + 1, NULL, 10) : 0);
}

static bool choose_targeting(Device *device, const Environment *card, GError **error) {
    const Machine *machine = device->machine;
    const char *arch = machine->options.arch;
    const Toolkit *toolkit = machine->toolkit;
    int capability = target_of_capability(card->compute_capability);
    Targeting targeting = {.supported = toolkit ? toolkit->targets : NULL,
                           .target = arch         ? (int)strtol(arch + strlen("sm_"), NULL, 10)
                                     : capability ? capability
                                                  : DEFAULT_TARGET,
                           .has_card = capability > 0,
                           .forced = arch,
                           .compiles_ptx = !toolkit || !card->driver_cuda ||
                                           version_number(card->driver_cuda) >=
                                               version_number(toolkit->version)};
    device->builder.targeting = targeting;
    bool exact = false, older = false;
    if (!toolkit || !machine->has_cuda)
        return true;
    EACH_VALUE (int, known, toolkit->targets) {
        exact |= *known == targeting.target;
        older |= *known <= targeting.target;
    }
    if (arch && !exact)
        return fail_input(error, "CUDA %s can't build for %s", toolkit->version, arch);
    /* Every call would fail, even before the tracer could be loaded to see it. */
    if (machine->kind == RUN_GPU && card->driver_cuda &&
        version_number(card->driver_cuda) / 100 < version_number(toolkit->version) / 100)
        return fail_machine(
            error,
            "this driver supports CUDA %s and the toolkit is %s; update the driver, or choose an older toolkit with --nvcc",
            card->driver_cuda, toolkit->version);
    if (!older)
        return fail_machine(error,
                            "CUDA %s can't build for this card (sm_%d); choose an older "
                            "toolkit with --nvcc",
                            toolkit->version, targeting.target);
    return true;
}

static bool describe_compilers(Device *device, Environment *environment, GError **error) {
    const Machine *machine = device->machine;
    if (machine->toolkit) {
        environment->toolkit = g_strdup(machine->toolkit->version);
        environment->host_compiler = g_strdup(machine->toolkit->host_compiler);
    } else {
        environment->host_compiler = toolkit_host_backend_compiler();
        json_object_set_new(environment->unknown, "toolkit", json_string("none was used"));
    }
    if (emulates(machine) && !environment->host_compiler)
        return fail_machine(error,
                            "running CUDA lessons with no GPU needs a C++ compiler; install g++");
    g_autofree char *emulation = emulates(machine) ? embedded_digest(embedded_host_backend) : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s", environment->toolkit ? environment->toolkit : "-",
                    environment->host_compiler ? environment->host_compiler : "-",
                    emulation ? emulation : "-");
    for (const char *const *name = build_variables; *name; name++)
        if (g_getenv(*name))
            g_string_append_printf(text, "\n%s=%s", *name, g_getenv(*name));
    device->compilers = g_string_free(text, FALSE);
    return true;
}

static bool take_card(Device *device, GError **error) {
    g_autofree char *path =
        g_strdup_printf("%s/gpurec-%s.lock", g_get_tmp_dir(), device->run->environment.card);
    device->card_lock = lock_take(path, "this GPU", error);
    return device->card_lock;
}

Device *device_open(const Machine *machine, guint index, GError **error) {
    g_autoptr(Device) device = g_new(Device, 1);
    *device =
        (Device){.machine = machine, .run = run_begin(machine->kind), .state = CARD_STATE_UNKNOWN};
    Run *run = device->run;
    describe_system(&run->environment);
    /* A build borrows the card's target, and says nothing about the card. */
    g_autoptr(Run) aside = run_new();
    Environment *card = machine->kind == RUN_GPU ? &run->environment : &aside->environment;
    device->gpu = machine->gpus ? g_array_index(machine->gpus, int, index) : 0;
    if ((machine->gpus && !probe_describe(machine->probe, device->gpu, card, error)) ||
        !choose_targeting(device, card, error) ||
        !describe_compilers(device, &run->environment, error) ||
        (machine->kind == RUN_GPU && !take_card(device, error)))
        return NULL;
    if (machine->kind != RUN_GPU)
        run->environment.model =
            machine->kind == RUN_HOST
                ? g_strdup("host")
                : g_strdup_printf("build-only sm_%d", device->builder.targeting.target);
    const Toolkit *toolkit = machine->toolkit;
    PythonSetup python = {machine->interpreter,
                          machine->cache,
                          machine->scratch,
                          toolkit,
                          machine->digests,
                          device->compilers,
                          device->builder.targeting.target,
                          machine->kind == RUN_GPU};
    if (machine->interpreter && !(device->python = python_open(&python, error)))
        return NULL;
    device->builder = (Builder){.cache = machine->cache,
                                .nvcc = toolkit ? toolkit->nvcc : NULL,
                                .cuda_home = toolkit ? toolkit->home : NULL,
                                .host = emulates(machine),
                                .targeting = device->builder.targeting,
                                .compilers = device->compilers,
                                .python = device->python,
                                .runs_nothing = machine->kind == RUN_BUILD,
                                .lacks_host_compiler = toolkit && !toolkit->host_compiler};
    device->runner = (Runner){machine->scratch,
                              device->run->environment.card,
                              toolkit ? toolkit->libraries : NULL,
                              machine->tracer,
                              machine->no_tracer_reason,
                              machine->pin,
                              machine->values,
                              device->python};
    return g_steal_pointer(&device);
}

Device *device_open_for(Machine *machine, const Course *course, Lesson *lesson, GError **error) {
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    g_ptr_array_add(lessons, lesson);
    return machine_equip(machine, course, lessons, error) ? device_open(machine, 0, error) : NULL;
}

void device_close(Device *device) {
    g_clear_pointer(&device->card_lock, lock_release);
    run_unref(device->run);
    g_clear_pointer(&device->python, python_free);
    g_free(device->compilers);
    g_free(device);
}

bool device_read_state(Device *device, GError **error) {
    const Machine *machine = device->machine;
    if (machine->kind != RUN_GPU)
        return true;
    bool answered = probe_card_state(machine->probe, device->gpu, &device->state, error);
    device->state_time = g_get_monotonic_time();
    return answered;
}

Sample *device_sample(Device *device, const Program *program, RunMode mode, GError **error) {
    const Machine *machine = device->machine;
    if (g_get_monotonic_time() - device->state_time > STATE_FRESH_US &&
        !device_read_state(device, error))
        return NULL;
    CardState before = device->state;
    g_autoptr(Sample) sample = runner_sample(&device->runner, program, mode, error);
    if (!sample || !device_read_state(device, error))
        return NULL;
    sample->before = before;
    sample->after = device->state;
    assess_sample(sample, program->rules);
    if (machine->kind == RUN_GPU && sample->status != STATUS_PASSED &&
        !probe_check_health(machine->probe, device->gpu, error))
        return NULL;
    return g_steal_pointer(&sample);
}
