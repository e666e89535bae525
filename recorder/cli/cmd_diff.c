#include "base/each.h"
#include "cli/reading.h"
#include "flows/review/compare.h"
#include "render/overview_json.h"
#include "render/overview_text.h"

static int diff_across(const Call *call, const Workspace *workspace, const GPtrArray *cells,
                       bool full) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) comparisons = compare_across(workspace, cells, &error);
    if (!comparisons)
        return cli_fail(error);
    (call->json ? print_comparisons_json : print_comparisons)(comparisons, full);
    return EXIT_QUIET;
}

static GPtrArray *load(const Workspace *workspace, const GPtrArray *cells, char **ids, Depth depth,
                       GPtrArray *unpaired, GError **error) {
    if (!ids[0])
        return standings_load(workspace, cells, NULL, depth, error);
    g_autoptr(Run) first = store_find_run(workspace->store, ids[0], error);
    if (!first) {
        g_autoptr(GPtrArray) named =
            workspace_cells(workspace, (char *[]){ids[0], NULL}, NULL, NULL);
        if (named) {
            g_clear_error(error);
            fail_input(error, "\"%s\" is a lesson, not a run; choose it with --lesson", ids[0]);
        }
        return NULL;
    }
    if (!ids[1])
        return compare_run(workspace, cells, first, depth, error);
    g_autoptr(Run) second = store_find_run(workspace->store, ids[1], error);
    return second ? compare_runs(workspace, cells, first, second, unpaired, error) : NULL;
}

int cmd_diff(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL;
    g_auto(GStrv) lessons = NULL;
    gboolean across = FALSE, full = FALSE;
    const GOptionEntry options[] = {
        {"across", 0, 0, G_OPTION_ARG_NONE, &across, "Compare GPU models with each other", NULL},
        {"lesson", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &lessons,
         "Only this lesson, even if it is quiet", "LESSON"},
        MODEL_OPTION(&model),
        {"full", 0, 0, G_OPTION_ARG_NONE, &full, "Show all output and all changed source lines",
         NULL},
        COURSE_OPTION(&course),
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"[RUN [RUN]]", 0, 2, true, options}, argc, argv, &error) ||
        (across && call.operands[0] &&
         !fail_input(&error, "--across compares the latest results and takes no run; "
                             "--lesson chooses a lesson")) ||
        !reading_open_record(&call, course, STORE_READ, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, lessons, model, &error);
    if (!cells)
        return cli_fail(error);
    if (across)
        return diff_across(&call, &workspace, cells, full);

    Depth depth = full || lessons ? LOAD_EVERY : LOAD_OPEN;
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) standings =
        load(&workspace, cells, call.operands, depth, unpaired, &error);
    if (!standings)
        return cli_fail(error);
    EACH (Standing, standing, standings)
        standing_load_sources(&workspace, standing, full);
    /* Scripts rely on the JSON's order, which is by name. */
    if (call.json) {
        print_standings_json(standings, unpaired, full);
    } else {
        standings_sort(standings);
        print_standings(standings, unpaired, depth == LOAD_EVERY, full);
    }
    return standings_exit_code(standings);
}
