#include "cli/reading.h"
#include "flows/review/accept.h"
#include "flows/review/reverse.h"
#include "render/reversals.h"

int cmd_retract(int argc, char **argv) {
    g_autofree char *course = NULL, *reason = NULL, *by = NULL, *run = NULL;
    const GOptionEntry options[] = {
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &reason, "Why the run should not count", "TEXT"},
        BY_OPTION(&by),
        COURSE_OPTION(&course),
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"RUN --reason TEXT", 1, 1, true, options}, argc, argv,
                   &error) ||
        !reading_check_signature(reason, by, &error) ||
        !reading_open_record(&call, course, STORE_WRITE, &workspace, &error))
        return cli_fail(error);
    g_autofree char *author = accept_author(&workspace, by);
    g_autoptr(GPtrArray) reversals =
        reverse_run(&workspace, call.operands[0], author, reason, &run, &error);
    if (!reversals)
        return cli_fail(error);
    if (call.json)
        cli_print_json(reversals_json(reversals, run, author));
    else
        print_reversals(reversals, run);
    return EXIT_QUIET;
}
