#include "app/report.h"
#include "base/text.h"
#include "cli/reading.h"
#include "render/overview_json.h"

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
    Desk desk;
    if (!cli_parse(&call, &(Syntax){"[PATH] --out DIR", 0, 1, true, options}, argc, argv, &error) ||
        !check_folder(out, &error) || !reading_open_course(&call, call.operands[0], &desk, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = desk_cells(&desk, NULL, NULL, &error);
    g_autoptr(Overview) overview = cells ? overview_load(&desk, cells, &error) : NULL;
    if (overview && !cells->len && !overview->lessons->len)
        fail_input(&error, "no lessons found in %s, and none in %s",
                   desk.path ? desk.path : call.course->folder, cli_database(&call));
    if (!overview || error || !report_write(&desk, cells, overview, out, &error))
        return cli_fail(error);

    g_autofree char *index = g_build_filename(out, "index.html", NULL);
    g_autofree char *shown = text_line(index), *headline = overview_headline(overview);
    if (call.json)
        cli_print_json(overview_json(overview, shown));
    else
        say("%s; %s for release. See %s\n", headline,
            overview->gate->obstacles->len ? "not ready" : "ready", shown);
    return EXIT_QUIET;
}
