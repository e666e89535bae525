#include "app/rig.h"

#include "base/each.h"
#include "base/embedded.h"
#include "base/text.h"
#include "drift/assess.h"
#include "execute/cache.h"
#include "execute/inspect.h"
#include "execute/tracer.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TARGET = 75, STATE_FRESH_US = 50 * 1000 };

static bool is_device(const RigOptions *options, const char *name) {
    return options->device && !g_ascii_strcasecmp(options->device, name);
}

static bool emulates(const Rig *rig) {
    return rig->has_cuda && rig->kind == RUN_HOST;
}

static bool check_options(const RigOptions *options, GError **error) {
    if (options->arch && !options->build_only)
        return fail_input(error, "--arch goes with --build-only; a run builds for its card");
    if (options->arch &&
        !g_regex_match_simple("^sm_\\d{2,3}$", options->arch, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return fail_input(error, "--arch takes a target such as sm_90, not \"%s\"", options->arch);
    if (options->sanitize && options->build_only)
        return fail_input(error, "--sanitize runs lessons, and --build-only doesn't");
    return true;
}

Rig *rig_start(const RigOptions *options, GError **error) {
    if (!check_options(options, error))
        return NULL;
    g_autoptr(Rig) rig = g_new0(Rig, 1);
    rig->options = *options;
    rig->cache = files_cache_folder();
    bool automatic = is_device(options, "auto");
    bool host = is_device(options, "host") || (automatic && !probe_driver_installed());
    rig->kind = options->build_only ? RUN_BUILD : host ? RUN_HOST : RUN_GPU;
    if (automatic && !options->build_only)
        say_aside(host ? "No NVIDIA driver is installed: running on the host, with no GPU.\n"
                       : "An NVIDIA driver is installed: running on the GPU.\n");
    if (automatic || !options->device)
        rig->options.device = "gpu";
    bool wants_gpu =
        options->build_only ? !options->arch && !host && probe_driver_installed() : !host;
    if (wants_gpu && !(rig->probe = probe_start(error)))
        return NULL;
    process_adopt_orphans();
    process_catch_interrupts();
    return g_steal_pointer(&rig);
}

void rig_free(Rig *rig) {
    g_clear_pointer(&rig->probe, probe_free);
    g_clear_pointer(&rig->gpus, g_array_unref);
    g_clear_pointer(&rig->toolkit, toolkit_free);
    g_clear_pointer(&rig->scratch, temp_folder_free);
    g_clear_pointer(&rig->scratch_lock, lock_release);
    g_clear_pointer(&rig->card_lock, lock_release);
    g_free(rig->cache);
    g_free(rig->compilers);
    g_free(rig->tracer);
    g_free(rig->no_tracer_reason);
    g_free(rig->card);
    g_free(rig);
}

static bool choose_gpus(Rig *rig, GError **error) {
    if (!rig->probe)
        return true;
    rig->gpus = probe_choose(rig->probe, rig->options.device, rig->kind == RUN_GPU ? error : NULL);
    if (rig->gpus || rig->kind == RUN_GPU)
        return rig->gpus;
    g_clear_pointer(&rig->probe, probe_free);
    return true;
}

static void prepare_tracer(Rig *rig) {
    g_autoptr(GError) problem = NULL;
    rig->tracer = rig->toolkit ? tracer_prepare(rig->toolkit, &problem) : NULL;
    if (!problem)
        return;
    rig->no_tracer_reason =
        g_strdup(problem->domain == GPUREC_ERROR && !strstr(problem->message, rig->cache)
                     ? problem->message
                     : "the tracer could not be kept in the cache");
    say_aside("Results, kernels and swallowed errors will go unseen: %s\n", problem->message);
}

bool rig_can_inspect(const Rig *rig) {
    return rig->kind == RUN_HOST || (rig->kind == RUN_GPU && rig->toolkit->sanitizer);
}

bool rig_equip(Rig *rig, const GPtrArray *lessons, GError **error) {
    bool cuda = false;
    EACH (const Lesson, lesson, lessons)
        cuda |= lesson->recipe && lesson->recipe->cuda;
    rig->has_cuda = cuda;
    g_autoptr(GError) no_toolkit = NULL;
    if (rig->kind == RUN_GPU || (rig->kind == RUN_BUILD && cuda))
        rig->toolkit = toolkit_find(rig->options.nvcc, &no_toolkit);
    if (!choose_gpus(rig, error))
        return false;
    if (no_toolkit && (cuda || rig->options.nvcc)) {
        g_propagate_error(error, g_steal_pointer(&no_toolkit));
        return false;
    }
    if (rig->options.sanitize && cuda && !rig_can_inspect(rig))
        return fail_machine(error, "--sanitize needs compute-sanitizer, which this toolkit lacks");
    if (rig->kind == RUN_GPU && !rig->options.no_trace)
        prepare_tracer(rig);
    cache_prune(rig->cache);
    rig->scratch = scratch_claim(&rig->scratch_lock, error);
    return rig->scratch;
}

guint rig_device_count(const Rig *rig) {
    return rig->kind == RUN_GPU ? rig->gpus->len : 1;
}

/* 1300 for "13.0" or "13.0.88"; 0 for NULL. */
static int version_number(const char *version, int minors) {
    char *point = NULL;
    int major = version ? (int)strtol(version, &point, 10) : 0;
    return major * minors + (point && *point == '.' ? (int)strtol(point + 1, NULL, 10) : 0);
}

static bool choose_targeting(Rig *rig, const Environment *card, GError **error) {
    const char *arch = rig->options.arch;
    const Toolkit *toolkit = rig->toolkit;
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
    rig->builder.targeting = targeting;
    bool exact = false, older = false;
    if (!toolkit || !rig->has_cuda)
        return true;
    EACH_VALUE (int, known, toolkit->targets) {
        exact |= *known == targeting.target;
        older |= *known <= targeting.target;
    }
    if (arch && !exact)
        return fail_input(error, "CUDA %s can't build for %s", toolkit->version, arch);
    /* Every call would fail, even before the tracer could be loaded to see it. */
    if (rig->kind == RUN_GPU && card->driver_cuda &&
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

static bool describe_compilers(Rig *rig, Environment *environment, GError **error) {
    static const char *const backend[] = {"kernels/host/", "recorder/tracer/digest.h", NULL};
    if (rig->toolkit) {
        environment->toolkit = g_strdup(rig->toolkit->version);
        environment->host_compiler = g_strdup(rig->toolkit->host_compiler);
    } else {
        environment->host_compiler = toolkit_host_backend_compiler();
        json_object_set_new(environment->unknown, "toolkit", json_string("none was used"));
    }
    if (emulates(rig) && !environment->host_compiler)
        return fail_machine(error,
                            "running CUDA lessons with no GPU needs a C++ compiler; install g++");
    g_autofree char *emulation = emulates(rig) ? embedded_digest(backend) : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s", environment->toolkit ? environment->toolkit : "-",
                    environment->host_compiler ? environment->host_compiler : "-",
                    emulation ? emulation : "-");
    for (const char *const *name = build_variables; *name; name++)
        if (g_getenv(*name))
            g_string_append_printf(text, "\n%s=%s", *name, g_getenv(*name));
    g_free(rig->compilers);
    rig->compilers = g_string_free(text, FALSE);
    return true;
}

static Run *begin_run(RunKind kind) {
    Run *run = run_new();
    run->kind = kind;
    run->order = run->started = g_get_real_time();
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(run->started / G_USEC_PER_SEC);
    g_autofree char *clock = g_date_time_format(start, "%Y%m%d-%H%M%S");
    run->id = g_strdup_printf("%s-%08x%04x", clock, g_random_int(), g_random_int() & 0xffff);
    describe_system(&run->environment);
    return run;
}

static bool take_card(Rig *rig, const Environment *environment, GError **error) {
    g_clear_pointer(&rig->card_lock, lock_release);
    g_free(rig->card);
    rig->card = g_strdup(environment->card);
    g_autofree char *path = g_strdup_printf("%s/gpurec-%s.lock", g_get_tmp_dir(), rig->card);
    rig->card_lock = lock_take(path, "this GPU", error);
    return rig->card_lock;
}

Run *rig_select(Rig *rig, guint device, GError **error) {
    g_autoptr(Run) run = begin_run(rig->kind);
    /* A build borrows the card's target, and says nothing about the card. */
    g_autoptr(Run) aside = run_new();
    Environment *card = rig->kind == RUN_GPU ? &run->environment : &aside->environment;
    rig->gpu = rig->gpus ? g_array_index(rig->gpus, int, device) : 0;
    if ((rig->gpus && !probe_describe(rig->probe, rig->gpu, card, error)) ||
        !choose_targeting(rig, card, error) || !describe_compilers(rig, &run->environment, error) ||
        (rig->kind == RUN_GPU && !take_card(rig, card, error)))
        return NULL;
    if (rig->kind != RUN_GPU)
        run->environment.model =
            rig->kind == RUN_HOST
                ? g_strdup("host")
                : g_strdup_printf("build-only sm_%d", rig->builder.targeting.target);
    const Toolkit *toolkit = rig->toolkit;
    rig->builder = (Builder){.cache = rig->cache,
                             .nvcc = toolkit ? toolkit->nvcc : NULL,
                             .host = emulates(rig),
                             .targeting = rig->builder.targeting,
                             .compilers = rig->compilers,
                             .lacks_host_compiler = toolkit && !toolkit->host_compiler};
    rig->runner = (Runner){rig->scratch, rig->card, toolkit ? toolkit->libraries : NULL,
                           rig->tracer, rig->no_tracer_reason};
    rig->state = CARD_STATE_UNKNOWN;
    rig->state_time = 0;
    return g_steal_pointer(&run);
}

static bool read_card_state(Rig *rig, GError **error) {
    if (rig->kind != RUN_GPU)
        return true;
    bool answered = probe_card_state(rig->probe, rig->gpu, &rig->state, error);
    rig->state_time = g_get_monotonic_time();
    return answered;
}

Sample *rig_sample(Rig *rig, const Program *program, bool traced, GError **error) {
    if (g_get_monotonic_time() - rig->state_time > STATE_FRESH_US && !read_card_state(rig, error))
        return NULL;
    CardState before = rig->state;
    g_autoptr(Sample) sample = runner_sample(&rig->runner, program, traced, error);
    if (!sample || !read_card_state(rig, error))
        return NULL;
    sample->before = before;
    sample->after = rig->state;
    assess_sample(sample, program->rules);
    if (rig->kind == RUN_GPU && sample->status != STATUS_PASSED &&
        !probe_check_health(rig->probe, rig->gpu, error))
        return NULL;
    return g_steal_pointer(&sample);
}

bool rig_inspect(Rig *rig, const Recipe *recipe, const Rules *rules, GPtrArray *inspections,
                 GError **error) {
    Builder builder = rig->builder;
    builder.inspected = true;
    g_auto(Product) product = {0};
    if (!builder_build(&builder, recipe, &product, error))
        return false;
    if (product.status != STATUS_BUILT)
        return fail_machine(error, "a lesson that builds does not build for --sanitize:\n%s",
                            product.build->log);
    const char *sanitizer = rig->kind == RUN_GPU ? rig->toolkit->sanitizer : NULL;
    return inspect(&rig->runner, &(Program){recipe, &product, rules}, sanitizer, inspections,
                   error);
}
