#include "flows/record/machine.h"

#include "base/each.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/libraries.h"
#include "execute/value_cache.h"
#include "lesson/interpreter.h"

#include <stdlib.h>
#include <string.h>

static bool is_device(const MachineOptions *options, const char *name) {
    return options->device && !g_ascii_strcasecmp(options->device, name);
}

static bool check_options(const MachineOptions *options, GError **error) {
    if (options->arch && !options->build_only)
        return fail_input(error, "--arch goes with --build-only; a run builds for its card");
    if (options->arch &&
        !g_regex_match_simple("^sm_\\d{2,3}$", options->arch, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return fail_input(error, "--arch takes a target such as sm_90, not \"%s\"", options->arch);
    if (options->sanitize && options->no_sanitize)
        return fail_input(error, "give --sanitize or --no-sanitize, but not both");
    if (options->sanitize && options->build_only)
        return fail_input(error, "--sanitize runs lessons, and --build-only doesn't");
    return true;
}

Machine *machine_start(const MachineOptions *options, GError **error) {
    if (!check_options(options, error))
        return NULL;
    g_autoptr(Machine) machine = g_new0(Machine, 1);
    machine->options = *options;
    machine->cache = files_cache_folder();
    bool automatic = is_device(options, "auto");
    bool host = is_device(options, "host") || (automatic && !probe_driver_installed());
    machine->kind = options->build_only ? RUN_BUILD : host ? RUN_HOST : RUN_GPU;
    if (automatic && !options->build_only)
        say_aside(host ? "No NVIDIA driver is installed: running on the host, with no GPU.\n"
                       : "An NVIDIA driver is installed: running on the GPU.\n");
    if (automatic || !options->device)
        machine->options.device = "gpu";
    bool wants_gpu =
        options->build_only ? !options->arch && !host && probe_driver_installed() : !host;
    if (wants_gpu && !(machine->probe = probe_start(error)))
        return NULL;
    process_adopt_orphans();
    process_catch_interrupts();
    return g_steal_pointer(&machine);
}

void machine_free(Machine *machine) {
    g_clear_pointer(&machine->probe, probe_free);
    g_clear_pointer(&machine->gpus, g_array_unref);
    g_clear_pointer(&machine->toolkit, toolkit_free);
    g_clear_pointer(&machine->scratch, temp_folder_free);
    g_clear_pointer(&machine->scratch_lock, lock_release);
    g_free(machine->cache);
    g_free(machine->tracer);
    g_free(machine->pin);
    g_free(machine->values);
    g_free(machine->interpreter);
    g_free(machine->digests);
    g_free(machine->no_tracer_reason);
    g_free(machine);
}

static bool choose_gpus(Machine *machine, GError **error) {
    if (!machine->probe)
        return true;
    machine->gpus = probe_choose(machine->probe, machine->options.device,
                                 machine->kind == RUN_GPU ? error : NULL);
    if (machine->gpus || machine->kind == RUN_GPU)
        return machine->gpus;
    g_clear_pointer(&machine->probe, probe_free);
    return true;
}

static void prepare_tracer(Machine *machine) {
    g_autoptr(GError) problem = NULL;
    machine->tracer = machine->toolkit ? libraries_tracer(machine->toolkit, &problem) : NULL;
    if (machine->tracer)
        return;
    machine->tracer = libraries_sentinel(NULL);
    if (!problem) {
        machine->no_tracer_reason = g_strdup("the tracer needs a CUDA toolkit, and none was found");
        return;
    }
    machine->no_tracer_reason =
        g_strdup(problem->domain == GPUREC_ERROR && !strstr(problem->message, machine->cache)
                     ? problem->message
                     : "the tracer could not be kept in the cache");
    say_aside("Results, kernels and swallowed errors will go unseen: %s\n", problem->message);
}

static void prepare_pin(Machine *machine) {
    g_autoptr(GError) problem = NULL;
    machine->pin = libraries_pin(&problem);
    if (problem)
        say_aside("Results that come from random seeds will not be compared: %s\n",
                  problem->message);
}

static void prepare_values(Machine *machine) {
    machine->values = value_cache_folder(machine->cache);
    value_cache_prune(machine->values);
    if (!files_make_folder(machine->values, NULL))
        g_clear_pointer(&machine->values, g_free);
}

static bool prepare_python(Machine *machine, const Course *course, GError **error) {
    g_autoptr(GError) problem = NULL;
    machine->interpreter = course_interpreter(course, &problem);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    if (machine->kind != RUN_BUILD && !machine->options.no_trace)
        machine->digests = libraries_digests(&problem);
    if (problem)
        say_aside("The arrays of Python lessons will not be compared: %s\n", problem->message);
    return true;
}

bool machine_can_inspect(const Machine *machine) {
    return machine->kind == RUN_HOST ||
           (machine->kind == RUN_GPU && machine->toolkit && machine->toolkit->sanitizer);
}

bool machine_equip(Machine *machine, const Course *course, const GPtrArray *lessons,
                   GError **error) {
    bool cuda = false, compiled = false, python = false;
    EACH (const Lesson, lesson, lessons) {
        cuda |= lesson->recipe && lesson->recipe->cuda;
        python |= lesson->recipe && lesson->recipe->python;
        compiled |= lesson->recipe && lesson->recipe->build->len;
    }
    machine->has_cuda = cuda;
    if (python && !prepare_python(machine, course, error))
        return false;
    g_autoptr(GError) no_toolkit = NULL;
    if (machine->kind == RUN_GPU || (machine->kind == RUN_BUILD && cuda))
        machine->toolkit = toolkit_find(machine->options.nvcc, &no_toolkit);
    if (!choose_gpus(machine, error))
        return false;
    if (no_toolkit && (cuda || machine->options.nvcc)) {
        g_propagate_error(error, g_steal_pointer(&no_toolkit));
        return false;
    }
    if (machine->options.sanitize && (cuda || python) && !machine_can_inspect(machine))
        return fail_machine(error, "--sanitize needs compute-sanitizer, which this toolkit lacks");
    if (machine->kind == RUN_GPU && cuda && !machine->options.no_sanitize &&
        !machine_can_inspect(machine))
        say_aside("Bad memory accesses will go unseen: this toolkit has no compute-sanitizer\n");
    if (machine->kind == RUN_GPU && !machine->options.no_trace)
        prepare_tracer(machine);
    if (machine->kind != RUN_BUILD && !machine->options.no_trace && compiled)
        prepare_pin(machine);
    if (machine->kind != RUN_BUILD)
        prepare_values(machine);
    cache_prune(machine->cache);
    machine->scratch = scratch_claim(&machine->scratch_lock, error);
    return machine->scratch;
}

guint machine_device_count(const Machine *machine) {
    return machine->kind == RUN_GPU ? machine->gpus->len : 1;
}
