#include "base/each.h"
#include "cli/cli.h"
#include "flows/fleet/fleet.h"
#include "render/fleet.h"

enum { MOST_WAIT_MINUTES = 1000 * 1000 };

static ExitCode report(const GPtrArray *jobs, const char *night, bool as_json) {
    ExitCode code = EXIT_QUIET;
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(JobOutcome));
    EACH (ModelJob, job, jobs) {
        code = exit_code_worse(code, model_job_exit_code(job));
        JobOutcome outcome = {job->job->model, job->job->gres, job->slurm.id, job->gap,
                              job->reason,     job->log,       job->run,      job->results};
        g_array_append_val(outcomes, outcome);
        if (!as_json)
            print_job(&outcome);
    }
    if (as_json)
        cli_print_json(fleet_json(night, outcomes));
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
                            wait == G_MAXDOUBLE ? call.course->fleet_wait_minutes : wait,
                            call.checkout};
    process_catch_interrupts();
    g_autoptr(GPtrArray) model_jobs = fleet_record(call.store, &request, &error);
    return model_jobs ? (int)report(model_jobs, night, call.json) : cli_fail(error);
}
