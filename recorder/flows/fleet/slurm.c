#include "flows/fleet/slurm.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COMPLAINT_WIDTH = 300 };

void slurm_job_clear(SlurmJob *job) {
    g_free(job->id);
    g_free(job->cluster);
    g_free(job->state);
    g_free(job->reason);
}

static void leave_the_terminal(void *unused G_GNUC_UNUSED) {
    setsid();
}

/* Users' defaults for squeue and scancel would hide a job, and those for sbatch below would
 * multiply it or block. SBATCH_ACCOUNT and the like stay. Under scrontab, which requeues its job
 * for each night, the count of restarts is fleet's own, and a new job must not inherit it. */
static GStrv client_environment(void) {
    g_auto(GStrv) inherited = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = inherited; *entry; entry++)
        if (!g_regex_match_simple(
                "^(SQUEUE_|SCANCEL_|SBATCH_(WAIT|ARRAY_INX)=|SLURM_RESTART_COUNT=)", *entry,
                G_REGEX_RAW, 0))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}

/* Returns what it printed on stdout. */
static char *call_client(const char *const *argv, GError **error) {
    g_auto(GStrv) environment = client_environment();
    g_autofree char *output = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, leave_the_terminal,
                      NULL, &output, &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    g_autofree char *excerpt = text_excerpt(g_strdelimit(complaint, "\n", ' '), COMPLAINT_WIDTH);
    fail_machine(error, "%s%s", *excerpt ? excerpt : argv[0], *excerpt ? "" : " failed");
    return NULL;
}

static void set_text(char **field, const char *text) {
    g_free(*field);
    *field = text && *text ? text_printable(text, -1) : NULL;
}

bool slurm_submit(SlurmJob *job, const char *const *arguments, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "sbatch", "--parsable", NULL);
    g_strv_builder_addv(command, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_autofree char *output = call_client((const char *const *)argv, error);
    if (!output)
        return false;
    static GRegex *slot;
    g_autofree char *text = text_printable(output, -1);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(text_regex(&slot, "(?m)^(\\d+)(?:;(\\S+))?$"), text, 0, &match))
        return fail_machine(error, "sbatch gave no job id");
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    set_text(&job->id, parts[1]);
    set_text(&job->cluster, parts[2]);
    set_text(&job->state, "PENDING");
    return true;
}

/* NULL where the job is on the default cluster, so it goes last among the arguments. */
static char *cluster_option(const SlurmJob *job) {
    return job->cluster ? g_strconcat("--clusters=", job->cluster, NULL) : NULL;
}

/* In a federation a job has a record on each cluster. The one that started it knows best. */
static int authority(const char *state) {
    return g_str_equal(state, "REVOKED") ? 1 : g_str_equal(state, "PENDING") ? 2 : 3;
}

bool slurm_refresh(SlurmJob *job, GError **error) {
    g_autofree char *cluster = cluster_option(job);
    g_autoptr(GError) failure = NULL;
    g_autofree char *output = call_client(
        (const char *[]){"squeue", "--noheader", "--states=all", "--sibling", "--jobs", job->id,
                         "--Format=JobID:|,State:|,RestartCnt:|,Reason:|", cluster, NULL},
        &failure);
    if (!output && !strstr(failure->message, "Invalid job id")) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    set_text(&job->state, "UNKNOWN");
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    int best = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
        if (g_strv_length(fields) < 4 || !g_str_equal(fields[0], job->id) ||
            authority(fields[1]) < best)
            continue;
        best = authority(fields[1]);
        set_text(&job->state, fields[1]);
        job->restarts = (int)strtol(fields[2], NULL, 10);
        set_text(&job->reason, g_str_equal(fields[3], "None") ? NULL : fields[3]);
    }
    return true;
}

bool slurm_cancel(const SlurmJob *job, GError **error) {
    g_autofree char *cluster = cluster_option(job);
    g_autofree char *output =
        call_client((const char *[]){"scancel", job->id, cluster, NULL}, error);
    return output;
}

bool slurm_is(const SlurmJob *job, const char *state) {
    return g_strcmp0(job->state, state) == 0;
}

bool slurm_has_ended(const SlurmJob *job) {
    static const char *const endings[] = {
        "BOOT_FAIL",     "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
        "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",   "UNKNOWN",  NULL};
    return g_strv_contains(endings, job->state);
}
