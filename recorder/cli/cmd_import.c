#include "cli/cli.h"
#include "flows/merge/merge.h"
#include "render/bundles.h"

/* Before the database is opened, so that a bad bundle neither creates nor locks it. */
static bool check_bundles(char **paths, GError **error) {
    for (; *paths; paths++) {
        GPtrArray *runs = bundle_runs(*paths, error);
        if (!runs)
            return false;
        g_ptr_array_unref(runs);
    }
    return true;
}

int cmd_import(int argc, char **argv) {
    g_autofree char *course = NULL;
    g_autofree char *evidence = NULL;
    gboolean no_transcripts = FALSE;
    const GOptionEntry options[] = {
        {"course", 0, 0, G_OPTION_ARG_FILENAME, &course,
         "Merge into this course, not that of the current folder", "PATH"},
        {"evidence", 0, 0, G_OPTION_ARG_FILENAME, &evidence,
         "Write transcripts there, and leave the course's folders untouched", "DIR"},
        {"no-transcripts", 0, 0, G_OPTION_ARG_NONE, &no_transcripts, "Change only the database",
         NULL},
        {0}};
    const Syntax syntax = {"FILE...", 1, -1, true, options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&call, &syntax, argc, argv, &error))
        return cli_fail(error);
    if (evidence && (no_transcripts || !*evidence)) {
        fail_input(&error, "--evidence needs a folder, and can't go with --no-transcripts");
        return cli_fail(error);
    }
    if (!check_bundles(call.operands, &error) ||
        !cli_open_record(&call, course, STORE_WRITE, &error))
        return cli_fail(error);
    MergeRequest request = {(const char *const *)call.operands, no_transcripts ? NULL : call.course,
                            evidence, call.checkout};
    g_autoptr(Merge) merge = NULL;
    bool succeeded = merge_bundles(call.store, &request, &merge, &error);
    if (merge && call.json)
        cli_print_json(merge_json(merge));
    else if (merge)
        print_merge(merge, cli_database(&call), call.course->folder);
    return succeeded ? EXIT_QUIET : cli_fail(error);
}
