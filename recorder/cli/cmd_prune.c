#include "cli/cli.h"
#include "flows/housekeeping/prune.h"
#include "render/housekeeping.h"

enum { DEFAULT_DAYS = 30 };

static bool is_confirmed(void) {
    g_autofree char *answer = cli_ask("Remove them? [y/N] ");
    return answer && (!g_ascii_strcasecmp(answer, "y") || !g_ascii_strcasecmp(answer, "yes"));
}

int cmd_prune(int argc, char **argv) {
    int days = DEFAULT_DAYS;
    gboolean yes = FALSE;
    const GOptionEntry options[] = {
        {"keep-days", 0, 0, G_OPTION_ARG_INT, &days, "Keep all that are this recent (default: 30)",
         "N"},
        {"yes", 0, 0, G_OPTION_ARG_NONE, &yes, "Remove them without asking", NULL},
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    g_auto(Survey) survey = {0};
    if (!cli_parse(&call, &(Syntax){"[PATH]", 0, 1, true, options}, argc, argv, &error) ||
        ((days < 0 || days > G_MAXUINT16) &&
         !fail_input(&error, "--keep-days takes a number of days, from 0 to %d", G_MAXUINT16)) ||
        !cli_open(&call, call.operands[0], STORE_READ, &error) ||
        !checkout_survey(call.checkout, call.course, &survey, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) paths =
        prune_list(call.course, call.store, call.checkout, survey.lessons, days, &error);
    if (!paths)
        return cli_fail(error);
    if (!call.json)
        print_prunable(paths, days);
    bool removes = paths->len && (yes || (!call.json && is_confirmed()));
    if (removes && !prune_remove(call.course, paths, &error))
        return cli_fail(error);
    if (call.json)
        cli_print_json(prune_json(paths, removes));
    else
        print_pruned(paths, removes);
    return EXIT_QUIET;
}
