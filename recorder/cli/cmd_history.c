#include "base/each.h"
#include "base/text.h"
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

    json_auto_t *histories = json_array();
    EACH (const Cell, cell, cells) {
        g_autoptr(Timeline) timeline = timeline_load(workspace.store, cell, limit, &error);
        if (!timeline)
            return cli_fail(error);
        if (call.json) {
            json_array_append_new(histories, timeline_json(cell->lesson, timeline));
            continue;
        }
        if (cell != cells->pdata[0])
            say("\n");
        print_timeline(cell->lesson, timeline);
        if (timeline->entries->len == (guint)limit)
            say("  These are the latest %d; --limit shows more.\n", limit);
    }
    if (call.json)
        cli_print_json(json_pack("{sO}", "histories", histories));
    return EXIT_QUIET;
}
