#include "base/each.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "flows/fleet/watch.h"
#include "flows/lessons.h"
#include "flows/record/night.h"
#include "render/bundles.h"

#include <errno.h>
#include <glib/gstdio.h>

/* What the jobs of one night share. job.sh knows these names too. */
typedef struct {
    char *folder, *script, *program, *baselines;
    GPtrArray *known_runs; /* Run: those in `baselines` */
} Staging;

static void staging_clear(Staging *staging) {
    g_free(staging->folder);
    g_free(staging->script);
    g_free(staging->program);
    g_free(staging->baselines);
    g_clear_pointer(&staging->known_runs, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staging, staging_clear)

static void model_job_free(void *data) {
    ModelJob *model_job = data;
    slurm_job_clear(&model_job->slurm);
    g_free(model_job->folder);
    g_free(model_job->reason);
    g_free(model_job->log);
    g_clear_pointer(&model_job->run, run_unref);
    g_ptr_array_unref(model_job->results);
    g_free(model_job);
}

ExitCode model_job_exit_code(const ModelJob *model_job) {
    ExitCode code = model_job->gap ? EXIT_MACHINE : EXIT_QUIET;
    EACH (Result, result, model_job->results)
        code = exit_code_worse(code, result_exit_code(result));
    return code;
}

static bool check_course(const Course *course, GError **error) {
    if (!course->fleet->len)
        return fail_input(error,
                          "the course has no fleet; add to %s/gpurec.json, for example, \"fleet\": "
                          "{\"jobs\": [{\"model\": \"*H100*\", \"gres\": \"gpu:h100:1\"}]}",
                          course->root);
    g_autoptr(GPtrArray) lessons = course_lessons(course, NULL, error);
    if (!lessons || (!lessons->len && !fail_input(error, "no lessons found in %s", course->folder)))
        return false;
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    return sbatch || fail_machine(error, "no sbatch in PATH; run this on a login node of Slurm, or "
                                         "record on each machine and merge with export and import");
}

/* The nodes run a copy of this very program, whatever they have installed. */
static bool staging_fill(Staging *staging, Store *store, const FleetRequest *request,
                         GError **error) {
    g_autofree char *name = g_strconcat(request->night, "-XXXXXX", NULL);
    g_autofree char *work = g_canonicalize_filename(request->work, NULL);
    g_autofree char *folder = g_build_filename(work, name, NULL);
    if (!files_make_folder(work, error))
        return false;
    if (!g_mkdtemp(folder))
        return fail_machine(error, "cannot make a folder in %s: %s; name another with --work", work,
                            g_strerror(errno));
    *staging = (Staging){.script = g_build_filename(folder, "job.sh", NULL),
                         .program = g_build_filename(folder, "gpurec", NULL),
                         .baselines = g_build_filename(folder, "baselines.jsonl", NULL)};
    staging->folder = g_steal_pointer(&folder);
    g_autoptr(GBytes) program = files_read("/proc/self/exe", error);
    return program && files_write(staging->program, program, true, error) &&
           files_replace(staging->script, embedded_text("recorder/flows/fleet/job.sh"), -1,
                         error) &&
           bundle_export(store, &(Selection){.baselines = true}, staging->baselines, NULL, error) &&
           (staging->known_runs = bundle_runs(staging->baselines, error));
}

static GPtrArray *make_model_jobs(const Staging *staging, const Course *course, GError **error) {
    g_autoptr(GPtrArray) model_jobs = g_ptr_array_new_with_free_func(model_job_free);
    EACH (FleetJob, job, course->fleet) {
        ModelJob *model_job = g_new(ModelJob, 1);
        *model_job =
            (ModelJob){.job = job,
                       .folder = g_strdup_printf("%s/%u", staging->folder, model_jobs->len + 1),
                       .results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free)};
        g_ptr_array_add(model_jobs, model_job);
        if (!files_make_folder(model_job->folder, error))
            return NULL;
    }
    return g_steal_pointer(&model_jobs);
}

static gboolean is_same_run(const void *a, const void *b) {
    return g_str_equal(((const Run *)a)->id, ((const Run *)b)->id);
}

/* A job is judged by its bundle: a sound one, with a new run on a GPU of the right model. */
static void find_new_run(ModelJob *model_job, const Staging *staging, const char *bundle) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = bundle_runs(bundle, &error);
    if (!runs) {
        model_job_set_gap(model_job, GAP_FAILED, "%s", error->message);
        return;
    }
    EACH (Run, run, runs) {
        if (model_job->run ||
            g_ptr_array_find_with_equal_func(staging->known_runs, run, is_same_run, NULL))
            continue;
        if (run->kind == RUN_GPU && model_matches(model_job->job->model, run->environment.model))
            model_job->run = run_ref(run);
        else
            model_job_set_gap(model_job, GAP_WRONG_MODEL, "it ran on %s", run->environment.model);
    }
    if (!model_job->run)
        model_job_set_gap(model_job, GAP_FAILED, "its bundle holds no new run");
}

static bool load_results(ModelJob *model_job, Store *store, GError **error) {
    g_autoptr(GPtrArray) lessons = store_run_lessons(store, model_job->run->id, error);
    if (!lessons)
        return false;
    EACH (char, lesson, lessons) {
        Result *result = NULL;
        if (!store_result(store, model_job->run->id, lesson, &result, error))
            return false;
        g_ptr_array_add(model_job->results, result);
    }
    return true;
}

/* Each bundle goes in by itself, so that a bad one costs no other model its night. */
static void merge_model_job(ModelJob *model_job, const Staging *staging, Store *store,
                            const FleetRequest *fleet) {
    g_autofree char *bundle = model_job_file(model_job, "night.jsonl");
    find_new_run(model_job, staging, bundle);
    g_autoptr(GError) error = NULL;
    g_autoptr(Merge) merge = NULL;
    MergeRequest request = {.bundles = (const char *[]){bundle, NULL},
                            .course = fleet->course,
                            .checkout = fleet->checkout};
    if (model_job->run && merge_bundles(store, &request, &merge, &error))
        load_results(model_job, store, &error);
    model_job->merged = merge;
    if (error) {
        say_aside("gpurec: %s\n", error->message);
        model_job_set_gap(model_job, GAP_FAILED,
                          "%s is not merged; import it once this is mended: %s", bundle,
                          error->message);
    }
    for (guint i = 0; merge && i < merge->moves->len; i++) {
        g_autofree char *text = baseline_move_text(merge->moves->pdata[i]);
        say_aside("%s\n", text);
    }
}

static bool start_lost_night(Store *store, const FleetRequest *request, const GPtrArray *lessons,
                             const char *model, GError **error) {
    g_autoptr(Run) run = run_begin(RUN_GPU);
    run->night = g_strdup(request->night);
    run->environment.model = g_strdup(model);
    g_autoptr(GPtrArray) planned = night_plan(store, lessons, model, error);
    return planned && store_start_run(store, run, planned, error);
}

/* A job that began and sent no run back took the record of its own start with it. Without one, the
 * night before would stand for its models. */
static bool record_lost_night(Store *store, const FleetRequest *request, const ModelJob *model_job,
                              GError **error) {
    g_autofree char *log = model_job_file(model_job, "log");
    if (model_job->merged || model_job->gap == GAP_WRONG_MODEL ||
        !g_file_test(log, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GPtrArray) lessons = course_lessons(request->course, NULL, error);
    g_autoptr(GPtrArray) cells = lessons ? store_cells(store, NULL, error) : NULL;
    if (!cells || !store_begin(store, error))
        return false;
    g_autoptr(GHashTable) models = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Cell, cell, cells)
        if (cell->kind == RUN_GPU && model_matches(model_job->job->model, cell->model) &&
            g_hash_table_add(models, cell->model) &&
            !start_lost_night(store, request, lessons, cell->model, error)) {
            store_rollback(store);
            return false;
        }
    return store_commit(store, error);
}

/* Only what a job with a gap has written stays. */
static void staging_clean(const Staging *staging, GPtrArray *model_jobs) {
    EACH (ModelJob, model_job, model_jobs) {
        g_autofree char *log = model_job_file(model_job, "log");
        if (model_job->gap && g_file_test(log, G_FILE_TEST_EXISTS))
            model_job->log = g_steal_pointer(&log);
        else
            files_remove_tree(model_job->folder);
    }
    g_unlink(staging->script);
    g_unlink(staging->program);
    g_unlink(staging->baselines);
    g_rmdir(staging->folder);
}

GPtrArray *fleet_record(Store *store, const FleetRequest *request, GError **error) {
    g_auto(Staging) staging = {0};
    GPtrArray *model_jobs = NULL;
    if (!check_course(request->course, error) || !staging_fill(&staging, store, request, error) ||
        !(model_jobs = make_model_jobs(&staging, request->course, error))) {
        if (staging.folder)
            files_remove_tree(staging.folder);
        return NULL;
    }
    fleet_watch(model_jobs, request, staging.script);
    EACH (ModelJob, model_job, model_jobs) {
        g_autoptr(GError) problem = NULL;
        merge_model_job(model_job, &staging, store, request);
        if (!record_lost_night(store, request, model_job, &problem))
            say_aside("gpurec: %s\n", problem->message);
    }
    staging_clean(&staging, model_jobs);
    return model_jobs;
}
