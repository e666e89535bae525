#include "cli/reading.h"
#include "flows/lessons.h"
#include "flows/review/gate.h"
#include "render/overview_json.h"
#include "render/overview_text.h"

int cmd_gate(int argc, char **argv) {
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"[PATH]", 0, 1, true, NULL}, argc, argv, &error) ||
        !reading_open_course(&call, call.operands[0], &workspace, &error))
        return cli_fail(error);
    cli_warn_of_short_history(&call);
    g_auto(Survey) survey = {0};
    if (!checkout_survey(call.checkout, call.course, &survey, &error) ||
        (!survey.lessons->len &&
         !fail_input(&error, "not ready: no lessons found in %s",
                     workspace.path ? workspace.path : call.course->folder)))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, NULL, NULL, &error);
    g_autoptr(GPtrArray) standings =
        cells ? standings_load(&workspace, cells, survey.lessons, LOAD_OPEN, &error) : NULL;
    g_autoptr(Gate) gate = standings ? gate_check(&workspace, &survey, standings, &error) : NULL;
    if (!gate)
        return cli_fail(error);
    if (call.json)
        cli_print_json(gate_json(gate));
    else
        print_gate(gate);
    return gate->obstacles->len ? EXIT_DRIFT : EXIT_QUIET;
}
