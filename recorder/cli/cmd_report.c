#include "base/text.h"
#include "cli/reading.h"
#include "flows/review/report.h"
#include "render/overview_json.h"
#include "render/overview_text.h"

static bool check_folder(const char *out, GError **error) {
    if (!out || !*out)
        return fail_input(error, "say where the report goes with --out DIR");
    if (g_file_test(out, G_FILE_TEST_EXISTS) && !g_file_test(out, G_FILE_TEST_IS_DIR))
        return fail_input(error, "--out needs a folder, and %s is a file", out);
    return true;
}

int cmd_report(int argc, char **argv) {
    g_autofree char *out = NULL;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the report into this folder", "DIR"},
        {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"[PATH] --out DIR", 0, 1, true, options}, argc, argv, &error) ||
        !check_folder(out, &error) ||
        !reading_open_course(&call, call.operands[0], &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, NULL, NULL, &error);
    /* The files go to other people, so their commands are for any checkout of the course. */
    Workspace anywhere = workspace;
    anywhere.program = "gpurec";
    anywhere.path = anywhere.db = NULL;
    anywhere.names_runs = true;
    g_autoptr(Overview) overview = cells ? overview_load(&anywhere, cells, &error) : NULL;
    if (overview && !cells->len && !overview->lessons->len)
        fail_input(&error, "no lessons found in %s, and none in %s",
                   workspace.path ? workspace.path : call.course->folder, cli_database(&call));
    if (!overview || error || !report_write(&anywhere, cells, overview, out, &error))
        return cli_fail(error);

    g_autofree char *index = g_build_filename(out, "index.html", NULL);
    g_autofree char *shown = text_line(index);
    if (call.json) {
        overview_word_commands(overview, &workspace);
        cli_print_json(overview_json(overview, shown));
    } else {
        print_overview(overview, shown);
    }
    return EXIT_QUIET;
}
