#include "base/each.h"
#include "base/text.h"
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
    if (call->json) {
        json_t *lessons = json_array();
        EACH (const Comparison, comparison, comparisons)
            json_array_append_new(lessons, comparison_json(comparison, full));
        cli_print_json(json_pack("{so}", "lessons", lessons));
    } else {
        print_comparisons(comparisons, full);
    }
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

static void print_text(const GPtrArray *standings, const GPtrArray *unpaired, Depth depth,
                       bool full) {
    EACH (const Standing, standing, standings) {
        if (depth == LOAD_OPEN && standing->state > STATE_UNSURE)
            continue;
        print_standing(standing, full);
        if (standing->command)
            say("  $ %s\n", standing->command);
        say("\n");
    }
    EACH (const char, lesson, unpaired) {
        g_autofree char *name = text_line(lesson);
        say("%s is in only one of the two runs.\n", name);
    }
    print_tally(standings);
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
        {"full", 0, 0, G_OPTION_ARG_NONE, &full, "Show every line of every lesson", NULL},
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
    if (call.json) {
        json_t *array = json_array();
        EACH (const Standing, standing, standings)
            json_array_append_new(array, standing_json(standing, full));
        cli_print_json(json_pack("{so so}", "lessons", array, "unpaired", names_json(unpaired)));
    } else {
        print_text(standings, unpaired, depth, full);
    }
    return standings_exit_code(standings);
}
