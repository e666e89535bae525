#include "base/text.h"
#include "cli/cli.h"
#include "flows/merge/merge.h"
#include "render/bundles.h"

int cmd_export(int argc, char **argv) {
    g_autofree char *out = NULL;
    g_autofree char *since = NULL;
    g_autofree char *model = NULL;
    g_auto(GStrv) runs = NULL;
    gboolean baselines = FALSE, latest = FALSE;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the bundle here", "FILE"},
        {"baselines", 0, 0, G_OPTION_ARG_NONE, &baselines,
         "Take what an empty database needs to reach the same verdicts", NULL},
        {"latest", 0, 0, G_OPTION_ARG_NONE, &latest,
         "Take the latest result of each lesson on each model", NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &runs, "Take this run; may be repeated", "ID"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &since,
         "Take the nights and acceptances from this date on", "YYYY-MM-DD"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model, "Keep only these GPU models", "GLOB"},
        {0}};
    const Syntax syntax = {"[PATH]", 0, 1, true, options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&call, &syntax, argc, argv, &error))
        return cli_fail(error);
    if (!out || !*out || g_str_equal(out, "-")) {
        fail_input(&error, "export needs --out FILE, with the name of a file");
        return cli_fail(error);
    }
    Selection selection = {baselines,     latest, (const char *const *)runs, since, model,
                           model_matches, NULL};
    BundleCounts counts;
    /* So that Ctrl-C leaves nothing behind even where the draft needs a name, as on NFS. */
    process_catch_interrupts();
    if (!cli_open_record(&call, call.operands[0], STORE_READ, &error) ||
        !bundle_export(call.store, &selection, out, &counts, &error))
        return cli_fail(error);
    if (!counts.results)
        say_aside("gpurec: the bundle is empty, since %s holds no such results\n",
                  cli_database(&call));
    if (call.json)
        cli_print_json(export_json(out, &counts));
    else
        print_export(out, &counts);
    return EXIT_QUIET;
}
