/* Reading a bundle. It must be whole in itself, with the sources of its results and the results of
 * its decisions, so that bundles can be merged in any order. */
#include "base/each.h"
#include "base/text.h"
#include "store/bundle.h"
#include "store/contents.h"
#include "store/format1.h"
#include "store/lines.h"
#include "store/record_json.h"
#include "store/rows.h"
#include "store/validity.h"

#include <string.h>

typedef struct {
    Store *store; /* NULL where the bundle is only checked */
    BundleCounts *added;
    void (*seen)(const Result *result, void *data);
    void *data;
    GPtrArray *runs; /* gets each Run, unless NULL */

    GHashTable *sources; /* the hashes so far */
    Run *run;            /* the last run so far, and its last result */
    Result *result;
    bool run_is_new;
    bool awaits_verdict;
    GHashTable *lessons; /* the ids that the last run has so far */
} Import;

static bool refuse_if(const char *fault, GError **error) {
    return !fault || fail_input(error, "%s", fault);
}

static bool read_source(Import *import, json_t *record, GError **error) {
    SourceFile source = {0};
    bool valid = record_from_json(&source_layout, record, &source, error);
    g_autofree char *claimed = source.hash;
    g_autoptr(GBytes) content = source.content;
    if (!valid)
        return false;
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    if (!g_str_equal(hash, claimed))
        return fail_input(error, "the source's content does not match its hash");
    g_hash_table_add(import->sources, g_steal_pointer(&claimed));
    return !import->store || contents_add_hashed(import->store, hash, content, error);
}

static bool read_omission(Import *import, json_t *record, GError **error) {
    SourceFile omitted = {0};
    bool valid = record_from_json(&omission_layout, record, &omitted, error);
    g_autofree char *hash = omitted.hash;
    g_autoptr(GBytes) summary = omitted.content;
    if (!valid)
        return false;
    g_hash_table_add(import->sources, g_strdup(hash));
    return !import->store || contents_add_omission(import->store, hash, summary, error);
}

static bool compare_run(Import *import, GError **error) {
    gint64 key = 0;
    if (!query_run(db_query(import->store, "run_key", "t", import->run->id), &key, error))
        return false;
    import->run_is_new = !key;
    if (!key)
        return true;
    g_autoptr(Run) known = runs_get(import->store, key, error);
    return known &&
           (records_equal(&run_layout, known, import->run) ||
            fail_input(error, "run %s differs from the one already known by that id", known->id));
}

static bool read_run(Import *import, json_t *record, GError **error) {
    g_autoptr(Run) last = import->run;
    Run *run = import->run = run_new();
    g_clear_pointer(&import->result, result_free);
    g_hash_table_remove_all(import->lessons);
    if (!record_from_json(&run_layout, record, run, error) || !refuse_if(run_fault(run), error))
        return false;
    if (last && run_compare(run, last) <= 0)
        return fail_input(error, "run %s is out of order", run->id);
    if (import->runs)
        g_ptr_array_add(import->runs, run_ref(run));
    return !import->store || compare_run(import, error);
}

static bool check_sources(const Import *import, const Result *result, GError **error) {
    g_autoptr(GPtrArray) hashes = result_content_hashes(result);
    EACH (const char, hash, hashes)
        if (!g_hash_table_contains(import->sources, hash))
            return fail_input(error, "a source or an output of %s is not in the bundle",
                              result->lesson);
    return true;
}

static void count_run(Import *import) {
    import->added->runs += import->run_is_new;
    import->run_is_new = false;
}

static bool merge_result(Import *import, Result *result, GError **error) {
    g_autoptr(Result) known = NULL;
    if (!store_result(import->store, result->run->id, result->lesson_id, &known, error))
        return false;
    if (known) {
        results_hash_outputs(result);
        result_drop_outputs(result);
        return (records_equal(&result_layout, known, result) &&
                records_equal(&verdict_layout, known, result)) ||
               fail_input(error, "the result of %s in run %s differs from the one already known",
                          result->lesson, result->run->id);
    }
    import->added->results++;
    count_run(import);
    return store_add_result(import->store, result, error);
}

static bool check_once(Import *import, const char *name, const char *id, GError **error) {
    return g_hash_table_add(import->lessons, g_strdup(id)) ||
           fail_input(error, "%s is in its run twice", name);
}

static bool read_facts(Import *import, const Layout *layout, json_t *record, GError **error) {
    if (!import->run)
        return fail_input(error, "a result comes before any run");
    g_clear_pointer(&import->result, result_free);
    import->result = result_new(import->run, NULL);
    return record_from_json(layout, record, import->result, error);
}

/* Once it has both its facts and its verdict. */
static bool take_result(Import *import, GError **error) {
    Result *result = import->result;
    if (!refuse_if(result_fault(result), error) || !refuse_if(verdict_fault(result), error) ||
        !check_sources(import, result, error) ||
        !check_once(import, result->lesson, result->lesson_id, error) ||
        (import->store && !merge_result(import, result, error)))
        return false;
    if (import->seen)
        import->seen(result, import->data);
    return true;
}

static bool read_result(Import *import, json_t *record, GError **error) {
    import->awaits_verdict = true;
    return read_facts(import, &result_layout, record, error);
}

static bool read_verdict(Import *import, json_t *record, GError **error) {
    if (!import->awaits_verdict)
        return fail_input(error, "a verdict follows no result");
    import->awaits_verdict = false;
    return record_from_json(&verdict_layout, record, import->result, error) &&
           take_result(import, error);
}

static bool read_format1_result(Import *import, json_t *record, GError **error) {
    if (!read_facts(import, &format1_result_layout, record, error))
        return false;
    format1_convert_result(import->result);
    return take_result(import, error);
}

static bool take_decision(Import *import, const Decision *decision, GError **error) {
    if (!refuse_if(decision_fault(decision, import->result), error))
        return false;
    if (!import->store)
        return true;
    if (!store_add_decision(import->store, decision, error))
        return false;
    import->added->decisions += sqlite3_changes(import->store->db);
    return true;
}

static bool read_decision(Import *import, json_t *record, GError **error) {
    g_autoptr(Decision) decision = g_new0(Decision, 1);
    return record_from_json(&decision_layout, record, decision, error) &&
           take_decision(import, decision, error);
}

static bool read_format1_decision(Import *import, json_t *record, GError **error) {
    g_autoptr(Decision) decision = g_new0(Decision, 1);
    if (!record_from_json(&format1_decision_layout, record, decision, error))
        return false;
    format1_convert_decision(decision, import->result);
    return take_decision(import, decision, error);
}

static bool read_unfinished(Import *import, json_t *record, GError **error) {
    g_autoptr(PlannedLesson) planned = g_new0(PlannedLesson, 1);
    if (!import->run)
        return fail_input(error, "an unfinished lesson comes before any run");
    if (!record_from_json(&unfinished_layout, record, planned, error) ||
        !check_once(import, planned->lesson, planned->lesson_id, error))
        return false;
    if (!import->store)
        return true;
    count_run(import);
    return heads_add_unfinished(import->store, import->run, planned, error);
}

static bool read_retraction(Import *import, json_t *record, GError **error) {
    g_autoptr(Retraction) retraction = g_new0(Retraction, 1);
    bool added = false;
    if (!record_from_json(&retraction_layout, record, retraction, error) ||
        (import->store && !store_add_retraction(import->store, retraction, &added, error)))
        return false;
    if (added)
        import->added->decisions++;
    return true;
}

static const char lacks_verdict[] = "a result is not followed by its verdict";

static bool read_line(int version, const char *kind, json_t *record, void *data, GError **error) {
    static const struct {
        const char *kind;
        bool (*read[BUNDLE_VERSION])(Import *, json_t *, GError **);
    } readers[] = {{"source", {read_source, read_source}},
                   {"run", {read_run, read_run}},
                   {"result", {read_format1_result, read_result}},
                   {"verdict", {NULL, read_verdict}},
                   {"decision", {read_format1_decision, read_decision}},
                   {"unfinished", {NULL, read_unfinished}},
                   {"omission", {NULL, read_omission}},
                   {"retraction", {NULL, read_retraction}}};
    Import *import = data;
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (!g_str_equal(kind, readers[i].kind) || !readers[i].read[version - 1])
            continue;
        if (import->awaits_verdict && !g_str_equal(kind, "verdict"))
            return refuse_if(lacks_verdict, error);
        return readers[i].read[version - 1](import, record, error);
    }
    g_autofree char *name = text_excerpt(kind, 40);
    g_set_error(error, NEWER_ERROR, EXIT_INPUT, "\"%s\" is not a known kind of line", name);
    return false;
}

static bool read_bundle(Import import, const char *path, GBytes *content, GError **error) {
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) lessons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    import.sources = sources;
    import.lessons = lessons;
    bool succeeded = lines_read(path, content, read_line, &import, error) &&
                     (!import.awaits_verdict || fail_input(error, "%s: %s", path, lacks_verdict));
    g_clear_pointer(&import.result, result_free);
    g_clear_pointer(&import.run, run_unref);
    return succeeded;
}

GPtrArray *bundle_runs(const char *path, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    return read_bundle((Import){.runs = runs}, path, NULL, error) ? g_steal_pointer(&runs) : NULL;
}

bool bundle_import(Store *store, const char *path, BundleCounts *added,
                   void (*seen)(const Result *result, void *data), void *data, GError **error) {
    return db_is_writing(store, error) &&
           read_bundle((Import){.store = store, .added = added, .seen = seen, .data = data}, path,
                       NULL, error);
}

bool bundle_import_bytes(Store *store, const char *name, GBytes *content, GError **error) {
    return db_is_writing(store, error) &&
           read_bundle((Import){.store = store, .added = &(BundleCounts){0}}, name, content, error);
}
