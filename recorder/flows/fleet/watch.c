#include "flows/fleet/watch.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLACK_MINUTES = 5,     /* Slurm enforces its limits only now and then */
    FILE_LAG_SECONDS = 60, /* a network file system may show a new file this late */
    LONGEST_NAP_SECONDS = 15,
    REASON_WIDTH = 400,
};

typedef struct {
    ModelJob *model_job;
    bool started, over, unanswered;
    double completed; /* when it was first seen so, in seconds since the start; else 0 */
} Watch;

void model_job_set_gap(ModelJob *model_job, Gap gap, const char *format, ...) {
    if (model_job->gap)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    model_job->gap = gap;
    model_job->reason = text_excerpt(reason, REASON_WIDTH);
}

char *model_job_file(const ModelJob *model_job, const char *name) {
    return g_build_filename(model_job->folder, name, NULL);
}

static char *read_model_job_file(const ModelJob *model_job, const char *name) {
    g_autofree char *path = model_job_file(model_job, name);
    g_autoptr(GBytes) content = files_read(path, NULL);
    return content ? text_of_bytes(content) : NULL;
}

/* The exit code of the job's run, or UNKNOWN if it did not come to its end. */
static int run_exit_code(const ModelJob *model_job) {
    g_autofree char *text = read_model_job_file(model_job, "exit-code");
    return text && g_ascii_isdigit(*text) ? (int)strtol(text, NULL, 10) : UNKNOWN;
}

/* The course's own options may override the limits, but not what comes after them. */
static bool submit(ModelJob *model_job, const FleetRequest *request, const char *script) {
    int minutes = request->course->fleet_time_minutes;
    g_autofree char *gres = g_strconcat("--gres=", model_job->job->gres, NULL);
    g_autofree char *time = g_strdup_printf("--time=%d", minutes);
    /* For a job whose fleet was killed. */
    g_autofree char *deadline = g_strdup_printf(
        "--deadline=now+%.0fminutes", ceil(request->wait_minutes) + minutes + SLACK_MINUTES);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--job-name=gpurec", "--nodes=1", "--no-requeue",
                            "--output=/dev/null", gres, time, deadline, NULL);
    g_strv_builder_addv(builder, (const char **)model_job->job->sbatch_args);
    g_autofree char *course =
        g_build_filename(request->course->folder, request->course->scope, NULL);
    g_strv_builder_add_many(builder, "--chdir=/", script, model_job->folder, course, request->night,
                            model_job->job->model, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autoptr(GError) error = NULL;
    if (process_interrupt())
        model_job_set_gap(model_job, GAP_CANCELLED, "gpurec was interrupted");
    else if (!slurm_submit(&model_job->slurm, (const char *const *)arguments, &error))
        model_job_set_gap(model_job, GAP_NOT_SUBMITTED, "%s", error->message);
    else
        say_aside("%s: job %s is submitted\n", model_job->job->model, model_job->slurm.id);
    return !model_job->gap;
}

/* gpurec's last complaint in the log, or else the log's last line. */
static const char *last_words(char *log) {
    static const char prefix[] = "gpurec: ";
    const char *complaint = g_strrstr(g_strchomp(log), prefix), *newline = strrchr(log, '\n');
    char *words = (char *)(complaint ? complaint + strlen(prefix) : newline ? newline + 1 : log);
    words[strcspn(words, "\n")] = '\0';
    return words;
}

static void explain_failure(ModelJob *model_job) {
    g_autofree char *log = read_model_job_file(model_job, "log");
    const SlurmJob *job = &model_job->slurm;
    int code = run_exit_code(model_job);
    const char *words = log ? last_words(log) : "";
    if (!log)
        model_job_set_gap(model_job, GAP_FAILED,
                          "it ended as %s and left no log; does the node see %s?", job->state,
                          model_job->folder);
    else if (code == EXIT_MACHINE && strstr(words, model_job->job->model))
        model_job_set_gap(model_job, GAP_WRONG_MODEL, "%s", words);
    else if (code == EXIT_MACHINE || code == EXIT_INPUT)
        model_job_set_gap(model_job, GAP_FAILED, "%s", words);
    else if (code != UNKNOWN)
        model_job_set_gap(model_job, GAP_FAILED, "the run ended with status %d", code);
    else
        model_job_set_gap(model_job, GAP_FAILED, "it ended as %s; its last words: %s", job->state,
                          words);
}

/* Slurm's verdict can't be trusted to mean success, so it only ever explains a failure. */
static void judge_ending(ModelJob *model_job) {
    const SlurmJob *job = &model_job->slurm;
    int code = run_exit_code(model_job);
    if (code == EXIT_QUIET || code == EXIT_DRIFT || code == EXIT_LESSON)
        return;
    if (slurm_is(job, "TIMEOUT"))
        model_job_set_gap(model_job, GAP_TIMED_OUT,
                          "it reached its time limit; raise fleet.time_minutes");
    else if (slurm_is(job, "DEADLINE"))
        model_job_set_gap(model_job, GAP_NEVER_STARTED, "it could not have ended by its deadline");
    else if (slurm_is(job, "CANCELLED") || slurm_is(job, "PREEMPTED"))
        model_job_set_gap(model_job, GAP_CANCELLED, "Slurm says %s", job->state);
    else
        explain_failure(model_job);
}

/* Sets a gap where the job is not worth waiting for any longer. */
static void check_patience(const Watch *watch, const FleetRequest *request, double seconds) {
    ModelJob *model_job = watch->model_job;
    const SlurmJob *job = &model_job->slurm;
    double most = request->wait_minutes + request->course->fleet_time_minutes + 2 * SLACK_MINUTES;
    if (process_interrupt())
        model_job_set_gap(model_job, GAP_CANCELLED, "gpurec was interrupted");
    else if (job->restarts > 0 || g_str_has_prefix(job->state, "REQUEUE"))
        model_job_set_gap(model_job, GAP_REQUEUED, "Slurm stopped it and put it back in the queue");
    else if (slurm_is(job, "PENDING") && !watch->unanswered && seconds > request->wait_minutes * 60)
        model_job_set_gap(model_job, GAP_NEVER_STARTED, "still pending after %g minutes: %s",
                          request->wait_minutes,
                          job->reason ? job->reason : "Slurm gives no reason");
    else if (seconds > most * 60)
        model_job_set_gap(model_job, GAP_TIMED_OUT, "it has not ended after %g minutes, and %s",
                          most,
                          watch->unanswered ? "Slurm does not answer" : "Slurm has not stopped it");
}

/* Returns whether the job is over. */
static bool look_at(Watch *watch, const FleetRequest *request, double seconds) {
    ModelJob *model_job = watch->model_job;
    g_autoptr(GError) silence = NULL, refusal = NULL;
    if (!slurm_refresh(&model_job->slurm, &silence) && !watch->unanswered)
        say_aside("%s: %s; still waiting\n", model_job->job->model, silence->message);
    watch->unanswered = silence;
    if (!watch->started && slurm_is(&model_job->slurm, "RUNNING")) {
        watch->started = true;
        say_aside("%s: job %s is running\n", model_job->job->model, model_job->slurm.id);
    }
    if (slurm_is(&model_job->slurm, "COMPLETED") && !watch->completed)
        watch->completed = seconds;

    bool ended = slurm_has_ended(&model_job->slurm);
    bool lagging = watch->completed && seconds < watch->completed + FILE_LAG_SECONDS;
    bool out_of_sight = silence || slurm_is(&model_job->slurm, "REVOKED");
    /* Looking for the file early would have a network file system cache its absence. */
    bool done =
        (ended || out_of_sight || process_interrupt()) && run_exit_code(model_job) != UNKNOWN;
    if (done || (ended && !lagging)) {
        judge_ending(model_job);
        return true;
    }
    check_patience(watch, request, seconds);
    if (model_job->gap && !slurm_cancel(&model_job->slurm, &refusal))
        say_aside("gpurec: cannot cancel job %s: %s\n", model_job->slurm.id, refusal->message);
    return model_job->gap;
}

/* Asks less often as the night goes on, to spare the controller. */
static void nap(double seconds_so_far) {
    int tenths = CLAMP((int)seconds_so_far, 3, LONGEST_NAP_SECONDS * 10);
    while (tenths-- > 0 && !process_interrupt())
        g_usleep(G_USEC_PER_SEC / 10);
}

void fleet_watch(GPtrArray *model_jobs, const FleetRequest *request, const char *script) {
    g_autoptr(GArray) watches = g_array_new(FALSE, FALSE, sizeof(Watch));
    EACH (ModelJob, model_job, model_jobs) {
        Watch watch = {.model_job = model_job};
        if (submit(model_job, request, script))
            g_array_append_val(watches, watch);
    }
    g_autoptr(GTimer) timer = g_timer_new();
    for (guint left = watches->len; left > 0;) {
        nap(g_timer_elapsed(timer, NULL));
        EACH_VALUE (Watch, watch, watches) {
            if (watch->over || !look_at(watch, request, g_timer_elapsed(timer, NULL)))
                continue;
            watch->over = true;
            left--;
            say_aside("%s: job %s is over\n", watch->model_job->job->model,
                      watch->model_job->slurm.id);
        }
    }
}
