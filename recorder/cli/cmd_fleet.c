#include "app/fleet.h"
#include "base/each.h"
#include "base/text.h"
#include "cli/cli.h"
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

static json_t *share_json(const Share *share) {
    json_t *lessons = json_array();
    EACH (Result, result, share->results)
        json_array_append_new(lessons, lesson_json(result));
    json_t *gap = share->gap ? json_pack("{ss ss so}", "kind", gap_names[share->gap], "reason",
                                         share->reason, "log", printable_or_null(share->log))
                             : NULL;
    const Run *run = share->run;
    return json_pack(
        "{ss ss ss? so? ss? so? so}", "model", share->job->model, "gres", share->job->gres, "job",
        share->slurm.id, "gap", gap, "run", run ? run->id : NULL, "device",
        run ? json_pack("{ss}", "model", run->environment.model) : NULL, "lessons", lessons);
}

static void print_share(const Share *share) {
    if (share->results->len) {
        guint open = 0;
        EACH (Result, result, share->results)
            open += result_exit_code(result) != EXIT_QUIET;
        say("%s: %u lesson%s recorded, %u to look at (run %s)\n", share->run->environment.model,
            share->results->len, text_plural(share->results->len), open, share->run->id);
    }
    EACH (Result, result, share->results) {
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
    if (share->gap)
        say("%s: GAP, %s: %s\n", share->job->model, gap_names[share->gap], share->reason);
    if (share->log)
        say("  its log is %s\n", share->log);
}

static ExitCode report(const GPtrArray *shares, const char *night, bool as_json) {
    ExitCode code = EXIT_QUIET;
    json_auto_t *jobs = json_array();
    EACH (Share, share, shares) {
        code = exit_code_worse(code, share_exit_code(share));
        if (as_json)
            json_array_append_new(jobs, share_json(share));
        else
            print_share(share);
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
    g_autoptr(GPtrArray) shares = fleet_record(call.store, &request, &error);
    return shares ? (int)report(shares, night, call.json) : cli_fail(error);
}
