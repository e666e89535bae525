#include "flows/doctor/doctor.h"

#include "base/each.h"
#include "base/files.h"
#include "base/lock.h"
#include "base/text.h"
#include "execute/libraries.h"
#include "execute/target.h"
#include "flows/doctor/trial_launch.h"
#include "lesson/course.h"
#include "probe/probe.h"
#include "probe/toolkit.h"
#include "store/store.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRIAL_SECONDS = 120, EXCERPT_WIDTH = 300 };

static void checkup_free(void *data) {
    Checkup *checkup = data;
    g_free(checkup->detail);
    g_free(checkup->remedy);
    g_free(checkup);
}

G_GNUC_PRINTF(5, 6)
static Checkup *note(GPtrArray *checkups, const char *part, Health health, const char *remedy,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Checkup *checkup = g_new(Checkup, 1);
    *checkup = (Checkup){part, health, text_printable(detail, -1),
                         remedy ? text_printable(remedy, -1) : NULL,
                         health == HEALTH_FAULT ? EXIT_MACHINE : EXIT_QUIET};
    g_ptr_array_add(checkups, checkup);
    return checkup;
}

/* A message reads "cause; remedy". `remedy` is for one that has only a cause. */
static void note_error(GPtrArray *checkups, const char *part, const GError *error,
                       const char *remedy) {
    g_auto(GStrv) halves = g_strsplit(error->message, "; ", 2);
    note(checkups, part, HEALTH_FAULT, halves[1] ? halves[1] : remedy, "%s", halves[0])->code =
        error_exit_code(error);
}

static void check_gpu(GPtrArray *checkups, Probe *probe, int index, const Environment *gpu) {
    g_autoptr(GError) error = NULL;
    CardState state;
    if (!probe_card_state(probe, index, &state, &error) ||
        !probe_check_health(probe, index, &error)) {
        g_prefix_error(&error, "%d: %s: ", index, gpu->model);
        note_error(checkups, "gpu", error, "check `nvidia-smi`");
        return;
    }
    bool disturbed = card_condition(&state) >= CARD_HOT, shared = state.other_processes > 0;
    const char *remedy = shared ? "times prove nothing on a shared GPU: record while it is free"
                                : "see `nvidia-smi -q -d PERFORMANCE` for what slows it";
    note(checkups, "gpu", disturbed ? HEALTH_WARNING : HEALTH_OK, disturbed ? remedy : NULL,
         "%d: %s, compute capability %s, %s%s", index, gpu->model, gpu->compute_capability,
         gpu->card,
         !disturbed ? ""
         : shared   ? ", in use by other processes"
                    : ", throttled");
}

static void note_driver(GPtrArray *checkups, const Environment *gpu) {
    if (gpu->driver)
        note(checkups, "driver", HEALTH_OK, NULL, "%s, for CUDA up to %s", gpu->driver,
             gpu->driver_cuda);
    else
        note(checkups, "driver", HEALTH_WARNING,
             "install the driver's NVML library; in a container, add the capability \"utility\"",
             "for CUDA up to %s, but its release and the GPU's state are unknown: %s",
             gpu->driver_cuda, json_string_value(json_object_get(gpu->unknown, "driver")));
}

/* Returns a Run for each GPU that could be described. */
static GPtrArray *check_driver(GPtrArray *checkups) {
    GPtrArray *gpus = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    g_autoptr(GError) error = NULL;
    g_autoptr(Probe) probe = probe_start(&error);
    g_autoptr(GArray) indices = probe ? probe_choose(probe, "all", &error) : NULL;
    for (int index = 0; indices && index < (int)indices->len; index++) {
        g_autoptr(Run) run = run_new();
        if (!probe_describe(probe, index, &run->environment, &error))
            break;
        if (index == 0)
            note_driver(checkups, &run->environment);
        check_gpu(checkups, probe, index, &run->environment);
        g_ptr_array_add(gpus, g_steal_pointer(&run));
    }
    if (error)
        note_error(checkups, "driver", error, "check `nvidia-smi`");
    return gpus;
}

/* What nvcc said, if it can't build and link an empty kernel; else NULL. */
static char *trial_build_complaint(const Toolkit *toolkit) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TempFolder) folder = temp_folder_new(g_get_tmp_dir(), &error);
    g_autofree char *source = folder ? g_build_filename(folder, "trial.cu", NULL) : NULL;
    const char *text = "#ifdef __CUDACC__\n__global__ void kernel() {}\n#endif\nint main() {}\n";
    Process nvcc = {.argv = (const char *[]){toolkit->nvcc, "-o", "trial", "trial.cu", NULL},
                    .folder = folder,
                    .timeout_seconds = TRIAL_SECONDS};
    g_auto(Outcome) outcome = {0};
    if (!folder || !files_replace(source, text, -1, &error) ||
        !process_run(&nvcc, &outcome, &error))
        return g_strdup(error->message);
    if (outcome_succeeded(&outcome))
        return NULL;
    const char *said = outcome_text(&outcome), *cause = strstr(said, "error");
    return text_excerpt(cause ? cause : said, EXCERPT_WIDTH);
}

static void check_fit(GPtrArray *checkups, const Toolkit *toolkit, const Environment *gpu) {
    int target = target_of_capability(gpu->compute_capability);
    bool listed = toolkit->targets->len == 0;
    EACH_VALUE (int, known, toolkit->targets)
        listed |= *known == target;
    if (listed)
        return;
    if (target < g_array_index(toolkit->targets, int, 0))
        note(checkups, "toolkit", HEALTH_FAULT,
             "install an older toolkit, and name its nvcc with --nvcc or GPUREC_NVCC",
             "CUDA %s cannot build for the %s (sm_%d)", toolkit->version, gpu->model, target);
    else
        note(checkups, "toolkit", HEALTH_WARNING,
             "install a newer toolkit, and name its nvcc with --nvcc or GPUREC_NVCC",
             "CUDA %s does not know the %s (sm_%d), and builds for an older target",
             toolkit->version, gpu->model, target);
}

static void check_toolkit(GPtrArray *checkups, const Toolkit *toolkit, const GPtrArray *gpus) {
    g_autofree char *complaint = trial_build_complaint(toolkit);
    if (complaint)
        note(checkups, "toolkit", HEALTH_FAULT,
             "install a g++ that this toolkit supports, and name it in NVCC_CCBIN",
             "%s cannot build an empty program: %s", toolkit->nvcc, complaint);
    else
        note(checkups, "toolkit", HEALTH_OK, NULL, "CUDA %s with %s, at %s", toolkit->version,
             toolkit->host_compiler ? toolkit->host_compiler : "an unknown host compiler",
             toolkit->nvcc);
    const char *newest = gpus->len ? ((Run *)gpus->pdata[0])->environment.driver_cuda : NULL;
    if (newest && strtol(toolkit->version, NULL, 10) > strtol(newest, NULL, 10))
        note(checkups, "toolkit", HEALTH_FAULT,
             "upgrade the driver, or name an older toolkit's nvcc with --nvcc or GPUREC_NVCC",
             "CUDA %s is too new for the driver, which supports up to %s", toolkit->version,
             newest);
    EACH (Run, run, gpus)
        check_fit(checkups, toolkit, &run->environment);
}

static void check_launch(GPtrArray *checkups, const Toolkit *toolkit, const char *tracer,
                         guint index, const Environment *gpu) {
    g_autoptr(GError) error = NULL;
    bool timed = false;
    if (!trial_launch(toolkit, tracer, gpu, &timed, &error)) {
        g_prefix_error(&error, "%u: %s: ", index, gpu->model);
        note_error(checkups, "tracer", error, "check TMPDIR and its free space");
    } else if (timed) {
        note(checkups, "tracer", HEALTH_OK, NULL, "%u: %s: traced a launch and a copy with %s",
             index, gpu->model, toolkit->cupti_library);
    } else {
        note(checkups, "tracer", HEALTH_WARNING,
             "update the driver and the toolkit; until then, kernels' times are not compared",
             "%u: %s: traced a launch, but CUPTI gave it no duration", index, gpu->model);
    }
}

static bool has_fault(const GPtrArray *checkups) {
    EACH (const Checkup, checkup, checkups)
        if (checkup->health == HEALTH_FAULT)
            return true;
    return false;
}

static void check_tracer(GPtrArray *checkups, const Toolkit *toolkit, const GPtrArray *gpus) {
    g_autoptr(GError) error = NULL;
    g_autofree char *library = toolkit ? libraries_tracer(toolkit, &error) : NULL;
    if (library && has_fault(checkups))
        note(checkups, "tracer", HEALTH_UNCHECKED, NULL,
             "it compiles against %s, but tracing a launch needs a sound GPU and toolkit",
             toolkit->cupti_library);
    else if (library)
        for (guint i = 0; i < gpus->len; i++)
            check_launch(checkups, toolkit, library, i, &((Run *)gpus->pdata[i])->environment);
    else if (toolkit)
        note_error(checkups, "tracer", error,
                   "install gcc and the toolkit's CUPTI, or record with --no-trace");
    else
        note(checkups, "tracer", HEALTH_UNCHECKED, NULL, "it needs a toolkit");
}

static void check_host_backend(GPtrArray *checkups) {
    g_autofree char *compiler = toolkit_host_backend_compiler();
    if (compiler)
        note(checkups, "host", HEALTH_OK, NULL, "--device host builds with %s", compiler);
    else
        note(checkups, "host", HEALTH_WARNING, "install g++, or name a C++ compiler in CXX",
             "no C++ compiler runs, so --device host cannot build CUDA lessons");
}

static void check_cache(GPtrArray *checkups) {
    g_autofree char *cache = files_cache_folder();
    g_autoptr(GError) error = NULL;
    g_autoptr(TempFolder) trial = temp_folder_new(cache, &error);
    if (trial)
        note(checkups, "cache", HEALTH_OK, NULL, "%s", cache);
    else
        note_error(checkups, "cache", error, "name a writable folder in XDG_CACHE_HOME");
}

/* A file's journal goes beside it, so its folder counts too: the nearest one that exists. */
static bool can_write(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && access(path, W_OK) != 0)
        return false;
    if (!g_file_test(folder, G_FILE_TEST_EXISTS) && !g_str_equal(folder, path))
        return can_write(folder);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) && access(folder, W_OK) == 0;
}

static void check_database(GPtrArray *checkups, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(path, STORE_READ, &error);
    if (!store || !lock_check_database(path, &error) || !store_check(store, &error))
        note_error(checkups, "database", error,
                   "restore it from a copy, or move it aside and import its bundles");
    else if (!can_write(path))
        note(checkups, "database", HEALTH_FAULT, "name a writable place with --db",
             "cannot write to %s or its folder", path);
    else
        note(checkups, "database", HEALTH_OK, NULL, "%s %s", path,
             g_file_test(path, G_FILE_TEST_EXISTS) ? "is sound" : "will be made by the first run");
}

static void check_course(GPtrArray *checkups, const char *path, const char *database) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(path, &error);
    if (!course)
        note_error(checkups, "course", error, "correct the path or the settings");
    if (database || course)
        check_database(checkups, database ? database : course->database);
    else
        note(checkups, "database", HEALTH_UNCHECKED, NULL, "the course says where it is");
}

GPtrArray *doctor_examine(const char *path, const char *database, const char *nvcc) {
    GPtrArray *checkups = g_ptr_array_new_with_free_func(checkup_free);
    g_autoptr(GPtrArray) gpus = check_driver(checkups);
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolkit) toolkit = toolkit_find(nvcc, &error);
    if (toolkit)
        check_toolkit(checkups, toolkit, gpus);
    else
        note_error(checkups, "toolkit", error, "give --nvcc the path of the toolkit's bin/nvcc");
    check_tracer(checkups, toolkit, gpus);
    check_host_backend(checkups);
    check_cache(checkups);
    check_course(checkups, path, database);
    return checkups;
}
