#include "base/each.h"
#include "cli/reading.h"
#include "flows/review/timeline.h"
#include "render/overview_json.h"
#include "render/overview_text.h"

enum { DEFAULT_LIMIT = 30 };

int cmd_history(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL;
    int limit = DEFAULT_LIMIT;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit, "Results per model (default: 30)", "N"},
        COURSE_OPTION(&course),
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"LESSON", 1, 1, true, options}, argc, argv, &error) ||
        (limit < 1 && !fail_input(&error, "--limit must be 1 or more")) ||
        !reading_open_record(&call, course, STORE_READ, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, call.operands, model, &error);
    if (!cells)
        return cli_fail(error);

    g_autoptr(GPtrArray) timelines = g_ptr_array_new_with_free_func((GDestroyNotify)timeline_free);
    EACH (const Cell, cell, cells) {
        Timeline *timeline = timeline_load(workspace.store, cell, limit, &error);
        if (!timeline)
            return cli_fail(error);
        g_ptr_array_add(timelines, timeline);
    }
    if (call.json)
        cli_print_json(timelines_json(timelines));
    else
        print_timelines(timelines, (guint)limit);
    return EXIT_QUIET;
}
