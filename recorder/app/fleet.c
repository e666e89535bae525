#include "app/fleet_watch.h"
#include "base/each.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>

const char *const gap_names[] = {"none",        "not-submitted", "never-started",
                                 "wrong-model", "timed-out",     "requeued",
                                 "cancelled",   "failed",        NULL};

/* What the jobs of one night share. fleet_job.sh knows these names too. */
typedef struct {
    char *folder, *script, *program, *baselines;
    GPtrArray *known_runs; /* Run: those in `baselines` */
} Depot;

static void depot_clear(Depot *depot) {
    g_free(depot->folder);
    g_free(depot->script);
    g_free(depot->program);
    g_free(depot->baselines);
    g_clear_pointer(&depot->known_runs, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Depot, depot_clear)

static void share_free(void *data) {
    Share *share = data;
    slurm_job_clear(&share->slurm);
    g_free(share->folder);
    g_free(share->reason);
    g_free(share->log);
    g_clear_pointer(&share->run, run_unref);
    g_ptr_array_unref(share->results);
    g_free(share);
}

ExitCode share_exit_code(const Share *share) {
    ExitCode code = share->gap ? EXIT_MACHINE : EXIT_QUIET;
    EACH (Result, result, share->results)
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
static bool depot_stock(Depot *depot, Store *store, const FleetRequest *request, GError **error) {
    g_autofree char *name = g_strconcat(request->night, "-XXXXXX", NULL);
    g_autofree char *work = g_canonicalize_filename(request->work, NULL);
    g_autofree char *folder = g_build_filename(work, name, NULL);
    if (!files_make_folder(work, error))
        return false;
    if (!g_mkdtemp(folder))
        return fail_machine(error, "cannot make a folder in %s: %s; name another with --work", work,
                            g_strerror(errno));
    *depot = (Depot){.script = g_build_filename(folder, "job.sh", NULL),
                     .program = g_build_filename(folder, "gpurec", NULL),
                     .baselines = g_build_filename(folder, "baselines.jsonl", NULL)};
    depot->folder = g_steal_pointer(&folder);
    g_autoptr(GBytes) program = files_read("/proc/self/exe", error);
    return program && files_write(depot->program, program, true, error) &&
           files_replace(depot->script, embedded_text("recorder/app/fleet_job.sh"), -1, error) &&
           bundle_export(store, &(Selection){.baselines = true}, depot->baselines, NULL, error) &&
           (depot->known_runs = bundle_runs(depot->baselines, error));
}

static GPtrArray *make_shares(const Depot *depot, const Course *course, GError **error) {
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func(share_free);
    EACH (FleetJob, job, course->fleet) {
        Share *share = g_new(Share, 1);
        *share = (Share){.job = job,
                         .folder = g_strdup_printf("%s/%u", depot->folder, shares->len + 1),
                         .results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free)};
        g_ptr_array_add(shares, share);
        if (!files_make_folder(share->folder, error))
            return NULL;
    }
    return g_steal_pointer(&shares);
}

static gboolean is_same_run(const void *a, const void *b) {
    return g_str_equal(((const Run *)a)->id, ((const Run *)b)->id);
}

/* A job is judged by its bundle: a sound one, with a new run on a GPU of the right model. */
static void find_new_run(Share *share, const Depot *depot, const char *bundle) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = bundle_runs(bundle, &error);
    if (!runs) {
        share_set_gap(share, GAP_FAILED, "%s", error->message);
        return;
    }
    EACH (Run, run, runs) {
        if (share->run ||
            g_ptr_array_find_with_equal_func(depot->known_runs, run, is_same_run, NULL))
            continue;
        if (run->kind == RUN_GPU && model_matches(share->job->model, run->environment.model))
            share->run = run_ref(run);
        else
            share_set_gap(share, GAP_WRONG_MODEL, "it ran on %s", run->environment.model);
    }
    if (!share->run)
        share_set_gap(share, GAP_FAILED, "its bundle holds no new run");
}

static bool load_results(Share *share, Store *store, GError **error) {
    g_autoptr(GPtrArray) lessons = store_run_lessons(store, share->run->id, error);
    if (!lessons)
        return false;
    EACH (char, lesson, lessons) {
        Result *result = NULL;
        if (!store_result(store, share->run->id, lesson, &result, error))
            return false;
        g_ptr_array_add(share->results, result);
    }
    return true;
}

/* Each bundle goes in by itself, so that a bad one costs no other model its night. */
static void merge_share(Share *share, const Depot *depot, Store *store, const Course *course) {
    g_autofree char *bundle = share_file(share, "night.jsonl");
    find_new_run(share, depot, bundle);
    g_autoptr(GError) error = NULL;
    g_autoptr(Merge) merge = NULL;
    MergeRequest request = {.bundles = (const char *[]){bundle, NULL}, .course = course};
    if (share->run && merge_bundles(store, &request, &merge, &error))
        load_results(share, store, &error);
    if (error) {
        say_aside("gpurec: %s\n", error->message);
        share_set_gap(share, GAP_FAILED, "%s is not merged; import it once this is mended: %s",
                      bundle, error->message);
    }
    for (guint i = 0; merge && i < merge->moves->len; i++) {
        g_autofree char *text = baseline_move_text(merge->moves->pdata[i]);
        say_aside("%s\n", text);
    }
}

/* Only what a job with a gap has written stays. */
static void depot_tidy(const Depot *depot, GPtrArray *shares) {
    EACH (Share, share, shares) {
        g_autofree char *log = share_file(share, "log");
        if (share->gap && g_file_test(log, G_FILE_TEST_EXISTS))
            share->log = g_steal_pointer(&log);
        else
            files_remove_tree(share->folder);
    }
    g_unlink(depot->script);
    g_unlink(depot->program);
    g_unlink(depot->baselines);
    g_rmdir(depot->folder);
}

GPtrArray *fleet_record(Store *store, const FleetRequest *request, GError **error) {
    g_auto(Depot) depot = {0};
    GPtrArray *shares = NULL;
    if (!check_course(request->course, error) || !depot_stock(&depot, store, request, error) ||
        !(shares = make_shares(&depot, request->course, error))) {
        if (depot.folder)
            files_remove_tree(depot.folder);
        return NULL;
    }
    fleet_watch(shares, request, depot.script);
    EACH (Share, share, shares)
        merge_share(share, &depot, store, request->course);
    depot_tidy(&depot, shares);
    return shares;
}
