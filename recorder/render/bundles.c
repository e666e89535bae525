#include "render/bundles.h"

#include "base/each.h"
#include "base/text.h"

char *baseline_move_text(const BaselineMove *move) {
    const Decision *to = move->to;
    g_autofree char *why = to->kind == DECISION_ACCEPT
                               ? g_strdup_printf("accepted by %s: %s", to->by, to->reason)
                               : g_strdup("adopted earlier");
    g_autofree char *text =
        g_strdup_printf("The baseline of %s on %s moved from run %s to run %s (%s)", to->lesson,
                        model_label(to->model), move->from, to->run, why);
    return text_excerpt(text, G_MAXINT);
}

json_t *merge_json(const Merge *merge) {
    json_t *moves = json_array();
    EACH (const BaselineMove, move, merge->moves) {
        const Decision *to = move->to;
        json_array_append_new(moves, json_pack("{ss ss ss ss sb ss? ss?}", "lesson", to->lesson,
                                               "model", to->model, "from", move->from, "to",
                                               to->run, "accepted", to->kind == DECISION_ACCEPT,
                                               "by", to->by, "reason", to->reason));
    }
    return json_pack("{s{sI sI sI} sI so s{sI sI}}", "added", "runs", (json_int_t)merge->added.runs,
                     "results", (json_int_t)merge->added.results, "decisions",
                     (json_int_t)merge->added.decisions, "first_baselines",
                     (json_int_t)merge->first_baselines, "moved_baselines", moves, "transcripts",
                     "appended", (json_int_t)merge->sections, "without_folder",
                     (json_int_t)merge->homeless_results);
}

static char *bundle_counts_text(const BundleCounts *counts) {
    return g_strdup_printf("%" G_GINT64_FORMAT " run%s, %" G_GINT64_FORMAT
                           " result%s and %" G_GINT64_FORMAT " decision%s",
                           counts->runs, text_plural(counts->runs), counts->results,
                           text_plural(counts->results), counts->decisions,
                           text_plural(counts->decisions));
}
void print_merge(const Merge *merge, const char *database, const char *lessons_folder) {
    g_autofree char *added = bundle_counts_text(&merge->added);
    if (merge->added.runs || merge->added.results || merge->added.decisions)
        say("Added %s to %s.\n", added, database);
    else
        say("Nothing new: %s has it all already.\n", database);
    EACH (const BaselineMove, move, merge->moves) {
        g_autofree char *text = baseline_move_text(move);
        say("%s\n", text);
    }
    if (merge->sections)
        say("Appended %" G_GINT64_FORMAT " section%s to transcripts.\n", merge->sections,
            text_plural(merge->sections));
    if (merge->homeless_results)
        say("Wrote no transcript for %" G_GINT64_FORMAT " result%s with no folder in %s.\n",
            merge->homeless_results, text_plural(merge->homeless_results), lessons_folder);
}

json_t *export_json(const char *path, const BundleCounts *counts) {
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return json_pack("{ss sI sI sI}", "bundle", name, "runs", (json_int_t)counts->runs, "results",
                     (json_int_t)counts->results, "decisions", (json_int_t)counts->decisions);
}

void print_export(const char *path, const BundleCounts *counts) {
    g_autofree char *held = bundle_counts_text(counts);
    say("Wrote %s to %s.\n", held, path);
}
