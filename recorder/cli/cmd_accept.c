#include "cli/reading.h"
#include "flows/review/accept.h"
#include "flows/review/reverse.h"
#include "render/accept.h"
#include "render/reversals.h"

static bool check_call(const Call *call, bool all, bool rounding, bool undo, const char *run,
                       GError **error) {
    if (undo && (rounding || run))
        return fail_input(error, "give --undo or %s, not both", rounding ? "--rounding" : "--run");
    if (all && call->operands[0])
        return fail_input(error, "name the lessons to accept, or give --all, but not both");
    if (!all && !rounding && !call->operands[0])
        return fail_input(
            error,
            undo
                ? "name the lessons whose acceptance to undo, or give --all for all that the last one covered"
                : "name the lessons to accept, or give --all or --rounding");
    return true;
}

static int undo_acceptances(const Call *call, const Workspace *workspace, const char *model,
                            const char *by, const char *reason) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) cells = workspace_cells(workspace, call->operands, model, &error);
    g_autoptr(GPtrArray) reversals =
        cells ? reverse_acceptances(workspace, cells, !call->operands[0], by, reason, &error)
              : NULL;
    if (!reversals)
        return cli_fail(error);
    if (call->json)
        cli_print_json(reversals_json(reversals, NULL, by));
    else
        print_reversals(reversals, NULL);
    return EXIT_QUIET;
}

int cmd_accept(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL, *reason = NULL, *by = NULL, *run = NULL;
    gboolean all = FALSE, rounding = FALSE, undo = FALSE;
    const GOptionEntry options[] = {
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &reason, "Why the result is right", "TEXT"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "All that waits for a decision", NULL},
        {"rounding", 0, 0, G_OPTION_ARG_NONE, &rounding,
         "Only what changed by rounding or in its build", NULL},
        {"undo", 0, 0, G_OPTION_ARG_NONE, &undo,
         "Go back to the baseline before the last acceptance", NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &run, "Refuse unless the latest result is this run's",
         "RUN"},
        MODEL_OPTION(&model),
        BY_OPTION(&by),
        COURSE_OPTION(&course),
        {0}};
    const Syntax syntax = {"[--undo] (LESSON... | GLOB... | --all | --rounding) --reason TEXT", 0,
                           -1, true, options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &syntax, argc, argv, &error) ||
        !check_call(&call, all, rounding, undo, run, &error) ||
        !reading_check_signature(reason, by, &error) ||
        !reading_open_record(&call, course, STORE_WRITE, &workspace, &error))
        return cli_fail(error);
    g_autofree char *author = accept_author(&workspace, by);
    if (undo)
        return undo_acceptances(&call, &workspace, model, author, reason);
    g_autoptr(Acceptance) acceptance =
        accept_select(&workspace, call.operands, model, rounding, &error);
    if (!acceptance || (run && !accept_check_run(acceptance, run, &error)))
        return cli_fail(error);

    if (acceptance->taken->len && !accept_standings(&workspace, acceptance->taken, author, reason,
                                                    acceptance->clears_doubts, &error))
        return cli_fail(error);

    if (call.json)
        cli_print_json(acceptance_json(acceptance, author));
    else
        print_acceptance(acceptance);
    return EXIT_QUIET;
}
