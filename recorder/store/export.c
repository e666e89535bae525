/* Writing a bundle: each run, then for each of its results the sources and long outputs not yet
 * written, its facts, its verdict and the decisions that name it, then its unfinished lessons.
 * Every retraction comes last. */
#include "base/each.h"
#include "model/baseline_file.h"
#include "store/bundle.h"
#include "store/contents.h"
#include "store/lines.h"
#include "store/record_json.h"
#include "store/rows.h"
#include "store/validity.h"

#include <sys/stat.h>

typedef struct {
    Store *store;
    LineWriter *writer;
    GHashTable *sources; /* the hashes written */
    Run *run;            /* the last written */
    BundleCounts counts;
    GHashTable *omitted; /* borrowed, as for bundle_of_decisions; or NULL */
} Export;

static void export_clear(Export *export) {
    g_clear_pointer(&export->writer, line_writer_free);
    g_hash_table_unref(export->sources);
    g_clear_pointer(&export->run, run_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

/* The whole ids, as a JSON array. */
static char *find_runs(Store *store, const char *const *ids, GError **error) {
    json_auto_t *found = json_array();
    for (; ids && *ids; ids++) {
        g_autoptr(Run) run = store_find_run(store, *ids, error);
        if (!run)
            return NULL;
        json_array_append_new(found, json_string(run->id));
    }
    return record_json_text(json_incref(found));
}

/* A result's key, or else a lesson that a run did not finish. */
typedef struct {
    gint64 result, run;
    PlannedLesson *unfinished;
} Choice;

static void choice_clear(void *choice) {
    g_clear_pointer(&((Choice *)choice)->unfinished, planned_lesson_free);
}

static Choice read_choice(const Query *row) {
    Choice choice = {query_int(row, 0), query_int(row, 2), NULL};
    if (!choice.result) {
        choice.unfinished = g_new(PlannedLesson, 1);
        *choice.unfinished =
            (PlannedLesson){g_strdup(query_text(row, 3)), g_strdup(query_text(row, 4)),
                            g_strdup(query_text(row, 5))};
    }
    return choice;
}

/* Only the keys: facts never change, so the rest can be read without keeping a night waiting. */
static GArray *select_results(Store *store, const Selection *selection, GError **error) {
    g_autofree char *runs = find_runs(store, selection->runs, error);
    if (!runs)
        return NULL;
    bool latest = selection->latest || selection->baselines;
    bool all = !latest && !selection->since && !(selection->runs && *selection->runs);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_array_set_clear_func(keys, choice_clear);
    g_auto(Query) query = db_query(store, "selection", "iiitt", (gint64)all, (gint64)latest,
                                   (gint64)selection->baselines, runs, selection->since);
    while (query_row(&query))
        if ((!selection->model || selection->matches(selection->model, query_text(&query, 1))) &&
            (!selection->lessons ||
             g_hash_table_contains(selection->lessons, query_text(&query, 4))))
            g_array_append_vals(keys, (Choice[]){read_choice(&query)}, 1);
    return query_end(&query, error) ? g_steal_pointer(&keys) : NULL;
}

static bool write_run(Export *export, Run *run, GError **error) {
    if (export->run && g_str_equal(export->run->id, run->id))
        return true;
    g_clear_pointer(&export->run, run_unref);
    export->run = run_ref(run);
    export->counts.runs++;
    return line_writer_add(export->writer, "run", record_to_json(&run_layout, run), error);
}

static bool write_source(Export *export, char *hash, GError **error) {
    if (!g_hash_table_add(export->sources, g_strdup(hash)))
        return true;
    GBytes *given = NULL;
    g_autoptr(GBytes) stored = NULL;
    bool lacking = contents_is_omitted(export->store, hash, &stored);
    if ((export->omitted &&
         g_hash_table_lookup_extended(export->omitted, hash, NULL, (void **)&given)) ||
        lacking) {
        SourceFile omission = {.hash = hash, .content = given ? given : stored};
        return line_writer_add(export->writer, "omission",
                               record_to_json(&omission_layout, &omission), error);
    }
    g_autoptr(GBytes) content = contents_get(export->store, hash, error);
    SourceFile source = {.hash = hash, .content = content};
    return content && line_writer_add(export->writer, "source",
                                      record_to_json(&source_layout, &source), error);
}

static bool write_sources(Export *export, const Result *result, GError **error) {
    g_autoptr(GPtrArray) hashes = result_content_hashes(result);
    EACH (char, hash, hashes)
        if (!write_source(export, hash, error))
            return false;
    return true;
}

/* What this checkout has set aside would count for the importer. An undone acceptance would not. */
static bool write_decisions(Export *export, const Result *result, GError **error) {
    g_autoptr(GPtrArray) all = decisions_about(export->store, result, true, error);
    g_autoptr(GPtrArray) own = all ? decisions_about(export->store, result, false, error) : NULL;
    if (!own)
        return false;
    EACH (const Decision, decision, all) {
        if (!decisions_find(own, decision) && !decisions_undoing(own, decision))
            continue;
        if (!line_writer_add(export->writer, "decision", record_to_json(&decision_layout, decision),
                             error))
            return false;
        export->counts.decisions++;
    }
    return true;
}

static bool write_facts_and_verdict(Export *export, const Result *result, GError **error) {
    export->counts.results++;
    return write_run(export, result->run, error) && write_sources(export, result, error) &&
           line_writer_add(export->writer, "result", record_to_json(&result_layout, result),
                           error) &&
           line_writer_add(export->writer, "verdict", record_to_json(&verdict_layout, result),
                           error);
}

static bool write_result(Export *export, gint64 key, GError **error) {
    g_autoptr(Result) result = results_get(export->store, key, error);
    return result && write_facts_and_verdict(export, result, error) &&
           write_decisions(export, result, error);
}

static bool write_retractions(Export *export, GError **error) {
    g_autoptr(GPtrArray) retractions = store_retractions(export->store, NULL, error);
    if (!retractions)
        return false;
    EACH (const Retraction, retraction, retractions)
        if (!line_writer_add(export->writer, "retraction",
                             record_to_json(&retraction_layout, retraction), error))
            return false;
    export->counts.decisions += retractions->len;
    return true;
}

static bool write_unfinished(Export *export, const Choice *choice, GError **error) {
    g_autoptr(Run) run = runs_get(export->store, choice->run, error);
    return run && write_run(export, run, error) &&
           line_writer_add(export->writer, "unfinished",
                           record_to_json(&unfinished_layout, choice->unfinished), error);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool bundle_export(Store *store, const Selection *selection, const char *path, BundleCounts *counts,
                   GError **error) {
    if (selection->since && !valid_night(selection->since))
        return fail_input(error, "\"%s\" is not a date (YYYY-MM-DD)", selection->since);
    if (is_same_file(path, store->path))
        return fail_input(error, "%s is the database itself; give the bundle another name", path);
    g_autoptr(GArray) keys = select_results(store, selection, error);
    g_auto(Export) export = {.store = store,
                             .writer = keys ? line_writer_new(path, error) : NULL,
                             .sources =
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!export.writer)
        return false;
    EACH_VALUE (const Choice, choice, keys) {
        if (process_interrupt())
            return fail_machine(error, "interrupted; %s is unchanged", path);
        if (!(choice->result ? write_result(&export, choice->result, error)
                             : write_unfinished(&export, choice, error)))
            return false;
    }
    if (!write_retractions(&export, error))
        return false;
    if (counts)
        *counts = export.counts;
    return line_writer_finish(export.writer, error);
}

static int compare_results(const void *a, const void *b) {
    return run_compare((*(Result *const *)a)->run, (*(Result *const *)b)->run);
}

GBytes *bundle_of_decisions(Store *store, const GPtrArray *decisions, GHashTable *omitted,
                            GError **error) {
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    EACH (const Decision, decision, decisions) {
        Result *result = store_get_result(store, decision->run, decision->lesson_id, error);
        if (!result)
            return NULL;
        g_ptr_array_add(results, result);
    }
    g_ptr_array_sort(results, compare_results);
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Export) export = {.store = store,
                             .writer = line_writer_in_memory("a baseline file", text),
                             .sources =
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .omitted = omitted};
    EACH (const Result, result, results) {
        if (export.run && !run_compare(export.run, result->run))
            continue;
        if (!write_facts_and_verdict(&export, result, error))
            return NULL;
        EACH (const Decision, decision, decisions)
            if (g_str_equal(decision->run, result->run->id) &&
                !line_writer_add(export.writer, "decision",
                                 record_to_json(&decision_layout, decision), error))
                return NULL;
    }
    return line_writer_finish(export.writer, error) ? g_string_free_to_bytes(g_steal_pointer(&text))
                                                    : NULL;
}
