#include "cli/reading.h"
#include "flows/review/accept.h"
#include "render/accept.h"

static bool check_call(const Call *call, bool all, bool rounding, const char *reason,
                       const char *by, GError **error) {
    if (all && call->operands[0])
        return fail_input(error, "name the lessons to accept, or give --all, but not both");
    if (!all && !rounding && !call->operands[0])
        return fail_input(error, "name the lessons to accept, or give --all or --rounding");
    if (accept_is_blank(reason))
        return fail_input(error, "say why with --reason TEXT; it is logged with the acceptance");
    return !by || !accept_is_blank(by) || fail_input(error, "--by needs a name");
}

int cmd_accept(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL, *reason = NULL, *by = NULL;
    gboolean all = FALSE, rounding = FALSE;
    const GOptionEntry options[] = {
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &reason, "Why the result is right", "TEXT"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "All that waits for a decision", NULL},
        {"rounding", 0, 0, G_OPTION_ARG_NONE, &rounding,
         "Only what changed by rounding or in its build", NULL},
        MODEL_OPTION(&model),
        BY_OPTION(&by),
        COURSE_OPTION(&course),
        {0}};
    const Syntax syntax = {"(LESSON... | GLOB... | --all | --rounding) --reason TEXT", 0, -1, true,
                           options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &syntax, argc, argv, &error) ||
        !check_call(&call, all, rounding, reason, by, &error) ||
        !reading_open_record(&call, course, STORE_WRITE, &workspace, &error))
        return cli_fail(error);
    g_autoptr(Acceptance) acceptance =
        accept_select(&workspace, call.operands, model, rounding, &error);
    if (!acceptance)
        return cli_fail(error);

    g_autofree char *author = accept_author(&workspace, by);
    if (acceptance->taken->len && !accept_standings(&workspace, acceptance->taken, author, reason,
                                                    acceptance->clears_doubts, &error))
        return cli_fail(error);

    if (call.json)
        cli_print_json(acceptance_json(acceptance, author));
    else
        print_acceptance(acceptance);
    return EXIT_QUIET;
}
