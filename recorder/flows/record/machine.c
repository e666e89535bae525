#include "flows/record/machine.h"

#include "assess/assess.h"
#include "base/each.h"
#include "base/embedded.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/inspect.h"
#include "execute/tracer.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TARGET = 75, STATE_FRESH_US = 50 * 1000 };

static bool is_device(const MachineOptions *options, const char *name) {
    return options->device && !g_ascii_strcasecmp(options->device, name);
}

static bool emulates(const Machine *machine) {
    return machine->has_cuda && machine->kind == RUN_HOST;
}

static bool check_options(const MachineOptions *options, GError **error) {
    if (options->arch && !options->build_only)
        return fail_input(error, "--arch goes with --build-only; a run builds for its card");
    if (options->arch &&
        !g_regex_match_simple("^sm_\\d{2,3}$", options->arch, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return fail_input(error, "--arch takes a target such as sm_90, not \"%s\"", options->arch);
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
    g_clear_pointer(&machine->card_lock, lock_release);
    g_free(machine->cache);
    g_free(machine->compilers);
    g_free(machine->tracer);
    g_free(machine->no_tracer_reason);
    g_free(machine->card);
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
    machine->tracer = machine->toolkit ? tracer_prepare(machine->toolkit, &problem) : NULL;
    if (!problem)
        return;
    machine->no_tracer_reason =
        g_strdup(problem->domain == GPUREC_ERROR && !strstr(problem->message, machine->cache)
                     ? problem->message
                     : "the tracer could not be kept in the cache");
    say_aside("Results, kernels and swallowed errors will go unseen: %s\n", problem->message);
}

bool machine_can_inspect(const Machine *machine) {
    return machine->kind == RUN_HOST || (machine->kind == RUN_GPU && machine->toolkit->sanitizer);
}

bool machine_equip(Machine *machine, const GPtrArray *lessons, GError **error) {
    bool cuda = false;
    EACH (const Lesson, lesson, lessons)
        cuda |= lesson->recipe && lesson->recipe->cuda;
    machine->has_cuda = cuda;
    g_autoptr(GError) no_toolkit = NULL;
    if (machine->kind == RUN_GPU || (machine->kind == RUN_BUILD && cuda))
        machine->toolkit = toolkit_find(machine->options.nvcc, &no_toolkit);
    if (!choose_gpus(machine, error))
        return false;
    if (no_toolkit && (cuda || machine->options.nvcc)) {
        g_propagate_error(error, g_steal_pointer(&no_toolkit));
        return false;
    }
    if (machine->options.sanitize && cuda && !machine_can_inspect(machine))
        return fail_machine(error, "--sanitize needs compute-sanitizer, which this toolkit lacks");
    if (machine->kind == RUN_GPU && !machine->options.no_trace)
        prepare_tracer(machine);
    cache_prune(machine->cache);
    machine->scratch = scratch_claim(&machine->scratch_lock, error);
    return machine->scratch;
}

guint machine_device_count(const Machine *machine) {
    return machine->kind == RUN_GPU ? machine->gpus->len : 1;
}

/* 1300 for "13.0" or "13.0.88"; 0 for NULL. */
static int version_number(const char *version, int minors) {
    char *point = NULL;
    int major = version ? (int)strtol(version, &point, 10) : 0;
    return major * minors + (point && *point == '.' ? (int)strtol(point + 1, NULL, 10) : 0);
}

static bool choose_targeting(Machine *machine, const Environment *card, GError **error) {
    const char *arch = machine->options.arch;
    const Toolkit *toolkit = machine->toolkit;
    int capability = version_number(card->compute_capability, 10);
    Targeting targeting = {.supported = toolkit ? toolkit->targets : NULL,
                           .target = arch         ? (int)strtol(arch + strlen("sm_"), NULL, 10)
                                     : capability ? capability
                                                  : DEFAULT_TARGET,
                           .has_card = capability > 0,
                           .forced = arch,
                           .compiles_ptx = !toolkit || !card->driver_cuda ||
                                           version_number(card->driver_cuda, 100) >=
                                               version_number(toolkit->version, 100)};
    machine->builder.targeting = targeting;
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
        version_number(card->driver_cuda, 100) / 100 < version_number(toolkit->version, 100) / 100)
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

static bool describe_compilers(Machine *machine, Environment *environment, GError **error) {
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
    g_free(machine->compilers);
    machine->compilers = g_string_free(text, FALSE);
    return true;
}

static bool take_card(Machine *machine, const Environment *environment, GError **error) {
    g_clear_pointer(&machine->card_lock, lock_release);
    g_free(machine->card);
    machine->card = g_strdup(environment->card);
    g_autofree char *path = g_strdup_printf("%s/gpurec-%s.lock", g_get_tmp_dir(), machine->card);
    machine->card_lock = lock_take(path, "this GPU", error);
    return machine->card_lock;
}

Run *machine_select(Machine *machine, guint device, GError **error) {
    g_autoptr(Run) run = run_begin(machine->kind);
    describe_system(&run->environment);
    /* A build borrows the card's target, and says nothing about the card. */
    g_autoptr(Run) aside = run_new();
    Environment *card = machine->kind == RUN_GPU ? &run->environment : &aside->environment;
    machine->gpu = machine->gpus ? g_array_index(machine->gpus, int, device) : 0;
    if ((machine->gpus && !probe_describe(machine->probe, machine->gpu, card, error)) ||
        !choose_targeting(machine, card, error) ||
        !describe_compilers(machine, &run->environment, error) ||
        (machine->kind == RUN_GPU && !take_card(machine, card, error)))
        return NULL;
    if (machine->kind != RUN_GPU)
        run->environment.model =
            machine->kind == RUN_HOST
                ? g_strdup("host")
                : g_strdup_printf("build-only sm_%d", machine->builder.targeting.target);
    const Toolkit *toolkit = machine->toolkit;
    machine->builder = (Builder){.cache = machine->cache,
                                 .nvcc = toolkit ? toolkit->nvcc : NULL,
                                 .host = emulates(machine),
                                 .targeting = machine->builder.targeting,
                                 .compilers = machine->compilers,
                                 .lacks_host_compiler = toolkit && !toolkit->host_compiler};
    machine->runner = (Runner){machine->scratch, machine->card, toolkit ? toolkit->libraries : NULL,
                               machine->tracer, machine->no_tracer_reason};
    machine->state = CARD_STATE_UNKNOWN;
    machine->state_time = 0;
    return g_steal_pointer(&run);
}

static bool read_card_state(Machine *machine, GError **error) {
    if (machine->kind != RUN_GPU)
        return true;
    bool answered = probe_card_state(machine->probe, machine->gpu, &machine->state, error);
    machine->state_time = g_get_monotonic_time();
    return answered;
}

Sample *machine_sample(Machine *machine, const Program *program, bool traced, GError **error) {
    if (g_get_monotonic_time() - machine->state_time > STATE_FRESH_US &&
        !read_card_state(machine, error))
        return NULL;
    CardState before = machine->state;
    g_autoptr(Sample) sample = runner_sample(&machine->runner, program, traced, error);
    if (!sample || !read_card_state(machine, error))
        return NULL;
    sample->before = before;
    sample->after = machine->state;
    assess_sample(sample, program->rules);
    if (machine->kind == RUN_GPU && sample->status != STATUS_PASSED &&
        !probe_check_health(machine->probe, machine->gpu, error))
        return NULL;
    return g_steal_pointer(&sample);
}

bool machine_inspect(Machine *machine, const Recipe *recipe, const Rules *rules,
                     GPtrArray *inspections, GError **error) {
    Builder builder = machine->builder;
    builder.inspected = true;
    g_auto(Product) product = {0};
    if (!builder_build(&builder, recipe, &product, error))
        return false;
    if (product.status != STATUS_BUILT)
        return fail_machine(error, "a lesson that builds does not build for --sanitize:\n%s",
                            product.build->log);
    const char *sanitizer = machine->kind == RUN_GPU ? machine->toolkit->sanitizer : NULL;
    return inspect(&machine->runner, &(Program){recipe, &product, rules}, sanitizer, inspections,
                   error);
}
