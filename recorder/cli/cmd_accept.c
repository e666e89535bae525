#include "base/each.h"
#include "cli/reading.h"
#include "flows/review/accept.h"
#include "render/accept.h"

static bool check_call(const Call *call, bool all, const char *reason, const char *by,
                       GError **error) {
    if (all == (call->operands[0] != NULL))
        return fail_input(error, "name the lessons to accept, or give --all%s",
                          all ? ", but not both" : "");
    if (accept_is_blank(reason))
        return fail_input(error, "say why with --reason TEXT; it is logged with the acceptance");
    return !by || !accept_is_blank(by) || fail_input(error, "--by needs a name");
}

/* Naming a lesson takes more than --all does: an unsure result, say, or a skip. */
static bool is_wanted(const Standing *standing, bool all) {
    return state_is_open(standing->state) ||
           (!all && standing->acceptable && !standing->is_baseline);
}

int cmd_accept(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL, *reason = NULL, *by = NULL;
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &reason, "Why the result is right", "TEXT"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "All that waits for a decision", NULL},
        MODEL_OPTION(&model),
        BY_OPTION(&by),
        COURSE_OPTION(&course),
        {0}};
    const Syntax syntax = {"(LESSON... | --all) --reason TEXT", 0, -1, true, options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &syntax, argc, argv, &error) ||
        !check_call(&call, all, reason, by, &error) ||
        !reading_open_record(&call, course, STORE_WRITE, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) standings = standings_named(&workspace, call.operands, model, &error);
    if (!standings)
        return cli_fail(error);

    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    EACH (Standing, standing, standings)
        if (is_wanted(standing, all))
            g_ptr_array_add(wanted, standing);
    g_autofree char *author = accept_author(&workspace, by);
    if (wanted->len && !accept_standings(&workspace, wanted, author, reason, &error))
        return cli_fail(error);

    if (call.json)
        cli_print_json(acceptance_json(author, wanted));
    else
        print_acceptance(standings, wanted, all);
    return EXIT_QUIET;
}
