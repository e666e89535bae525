#include "base/each.h"
#include "base/text.h"
#include "cli/cli.h"
#include "flows/fleet/fleet.h"
#include "render/overview_json.h"

enum { MOST_WAIT_MINUTES = 1000 * 1000 };

static json_t *printable_or_null(const char *text) {
    g_autofree char *printable = text ? text_printable(text, -1) : NULL;
    return printable ? json_string(printable) : json_null();
}

static json_t *lesson_json(const Result *result) {
    return json_pack("{ss ss ss so ss?}", "name", result->lesson, "status",
                     status_names[result->status], "verdict", verdict_names[result->verdict],
                     "drift", findings_json(result->findings, LEVEL_DRIFT), "transcript",
                     result->transcript);
}

static json_t *model_job_json(const ModelJob *model_job) {
    json_t *lessons = json_array();
    EACH (Result, result, model_job->results)
        json_array_append_new(lessons, lesson_json(result));
    json_t *gap = model_job->gap
                      ? json_pack("{ss ss so}", "kind", gap_names[model_job->gap], "reason",
                                  model_job->reason, "log", printable_or_null(model_job->log))
                      : NULL;
    const Run *run = model_job->run;
    return json_pack(
        "{ss ss ss? so? ss? so? so}", "model", model_job->job->model, "gres", model_job->job->gres,
        "job", model_job->slurm.id, "gap", gap, "run", run ? run->id : NULL, "device",
        run ? json_pack("{ss}", "model", run->environment.model) : NULL, "lessons", lessons);
}

static void print_model_job(const ModelJob *model_job) {
    if (model_job->results->len) {
        guint open = 0;
        EACH (Result, result, model_job->results)
            open += result_exit_code(result) != EXIT_QUIET;
        say("%s: %u lesson%s recorded, %u to look at (run %s)\n", model_job->run->environment.model,
            model_job->results->len, text_plural(model_job->results->len), open,
            model_job->run->id);
    }
    EACH (Result, result, model_job->results) {
        if (result_exit_code(result) == EXIT_QUIET)
            continue;
        bool failed = status_is_failure(result->status);
        say("  %s: %s\n", result->lesson, failed ? status_names[result->status] : "drift");
        if (failed && result->reason)
            say("    %s\n", result->reason);
        EACH (Finding, finding, result->findings)
            if (finding->level == LEVEL_DRIFT)
                say("    %s: %s\n", kind_names[finding->kind], finding->summary);
    }
    if (model_job->gap)
        say("%s: GAP, %s: %s\n", model_job->job->model, gap_names[model_job->gap],
            model_job->reason);
    if (model_job->log)
        say("  its log is %s\n", model_job->log);
}

static ExitCode report(const GPtrArray *model_jobs, const char *night, bool as_json) {
    ExitCode code = EXIT_QUIET;
    json_auto_t *jobs = json_array();
    EACH (ModelJob, model_job, model_jobs) {
        code = exit_code_worse(code, model_job_exit_code(model_job));
        if (as_json)
            json_array_append_new(jobs, model_job_json(model_job));
        else
            print_model_job(model_job);
    }
    if (as_json)
        cli_print_json(json_pack("{ss sO}", "night", night, "jobs", jobs));
    return code;
}

int cmd_fleet(int argc, char **argv) {
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *night = NULL, *work = NULL;
    double wait = G_MAXDOUBLE;
    const GOptionEntry options[] = {{"night", 0, 0, G_OPTION_ARG_FILENAME, &night,
                                     "The date in transcripts' names", "YYYY-MM-DD"},
                                    {"wait", 0, 0, G_OPTION_ARG_DOUBLE, &wait,
                                     "Give up on a job that is pending this long", "MINUTES"},
                                    {"work", 0, 0, G_OPTION_ARG_FILENAME, &work,
                                     "A folder that the nodes see too (default: .gpurec/fleet)",
                                     "DIR"},
                                    {0}};
    if (!cli_parse(&call, &(Syntax){"[PATH]", 0, 1, true, options}, argc, argv, &error) ||
        !cli_settle_night(&night, &error) ||
        (!(wait == G_MAXDOUBLE || (wait > 0 && wait <= MOST_WAIT_MINUTES)) &&
         !fail_input(&error, "--wait needs a number of minutes above 0")) ||
        !cli_open(&call, call.operands[0], STORE_WRITE, &error))
        return cli_fail(error);
    if (!work)
        work = g_build_filename(call.course->root, ".gpurec", "fleet", NULL);
    FleetRequest request = {call.course, night, work,
                            wait == G_MAXDOUBLE ? call.course->fleet_wait_minutes : wait};
    process_catch_interrupts();
    g_autoptr(GPtrArray) model_jobs = fleet_record(call.store, &request, &error);
    return model_jobs ? (int)report(model_jobs, night, call.json) : cli_fail(error);
}
