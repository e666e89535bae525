#include "base/each.h"
#include "base/text.h"
#include "cli/cli.h"
#include "flows/merge/merge.h"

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

static void report(const Call *call, const Merge *merge) {
    if (call->json) {
        cli_print_json(merge_json(merge));
        return;
    }
    g_autofree char *added = bundle_counts_text(&merge->added);
    if (merge->added.runs || merge->added.results || merge->added.decisions)
        say("Added %s to %s.\n", added, cli_database(call));
    else
        say("Nothing new: %s has it all already.\n", cli_database(call));
    EACH (const BaselineMove, move, merge->moves) {
        g_autofree char *text = baseline_move_text(move);
        say("%s\n", text);
    }
    if (merge->sections)
        say("Appended %" G_GINT64_FORMAT " section%s to transcripts.\n", merge->sections,
            text_plural(merge->sections));
    if (merge->homeless_results)
        say("Wrote no transcript for %" G_GINT64_FORMAT " result%s with no folder in %s.\n",
            merge->homeless_results, text_plural(merge->homeless_results), call->course->folder);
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
    if (!check_bundles(call.operands, &error) || !cli_open(&call, course, STORE_WRITE, &error))
        return cli_fail(error);
    MergeRequest request = {(const char *const *)call.operands, no_transcripts ? NULL : call.course,
                            evidence};
    g_autoptr(Merge) merge = NULL;
    bool succeeded = merge_bundles(call.store, &request, &merge, &error);
    if (merge)
        report(&call, merge);
    return succeeded ? EXIT_QUIET : cli_fail(error);
}
