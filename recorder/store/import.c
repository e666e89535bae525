/* Reading a bundle. It must be whole in itself, with the sources of its results and the results of
 * its decisions, so that bundles can be merged in any order. */
#include "base/each.h"
#include "store/bundle.h"
#include "store/contents.h"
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

static bool follows(const Run *run, const Run *last) {
    return run->order != last->order ? run->order > last->order : strcmp(run->id, last->id) > 0;
}

static bool read_run(Import *import, json_t *record, GError **error) {
    g_autoptr(Run) last = import->run;
    Run *run = import->run = run_new();
    g_clear_pointer(&import->result, result_free);
    if (!record_from_json(&run_layout, record, run, error) || !refuse_if(run_fault(run), error))
        return false;
    if (last && !follows(run, last))
        return fail_input(error, "run %s is out of order", run->id);
    if (import->runs)
        g_ptr_array_add(import->runs, run_ref(run));
    return !import->store || compare_run(import, error);
}

static bool check_sources(const Import *import, const Recipe *recipe, GError **error) {
    EACH (const SourceFile, file, recipe->files)
        if (!g_hash_table_contains(import->sources, file->hash))
            return fail_input(error, "the source of %s is not in the bundle", file->path);
    return true;
}

static bool merge_result(Import *import, const Result *result, GError **error) {
    g_autoptr(Result) known = NULL;
    if (!store_result(import->store, result->run->id, result->lesson, &known, error))
        return false;
    if (known)
        return records_equal(&result_layout, known, result) ||
               fail_input(error, "the result of %s in run %s differs from the one already known",
                          result->lesson, result->run->id);
    import->added->results++;
    import->added->runs += import->run_is_new;
    import->run_is_new = false;
    return store_add_result(import->store, result, error);
}

static bool read_result(Import *import, json_t *record, GError **error) {
    if (!import->run)
        return fail_input(error, "a result comes before any run");
    g_autoptr(Result) last = import->result;
    Result *result = import->result = result_new(import->run, NULL);
    if (!record_from_json(&result_layout, record, result, error) ||
        !refuse_if(result_fault(result), error) ||
        (result->recipe && !check_sources(import, result->recipe, error)))
        return false;
    if (last && strcmp(last->lesson, result->lesson) >= 0)
        return fail_input(error, "the result of %s is out of order, or there twice",
                          result->lesson);
    if (import->store && !merge_result(import, result, error))
        return false;
    if (import->seen)
        import->seen(result, import->data);
    return true;
}

static bool read_decision(Import *import, json_t *record, GError **error) {
    g_autoptr(Decision) decision = g_new0(Decision, 1);
    if (!record_from_json(&decision_layout, record, decision, error) ||
        !refuse_if(decision_fault(decision, import->result), error))
        return false;
    if (!import->store)
        return true;
    if (!store_add_decision(import->store, decision, error))
        return false;
    import->added->decisions += sqlite3_changes(import->store->db);
    return true;
}

static bool read_line(const char *kind, json_t *record, void *import, GError **error) {
    static const char *const kinds[] = {"source", "run", "result", "decision", NULL};
    static bool (*const readers[])(Import *, json_t *, GError **) = {read_source, read_run,
                                                                     read_result, read_decision};
    int index = name_index(kinds, kind);
    if (index < 0)
        return fail_input(error, "not a source, run, result or decision");
    return readers[index](import, record, error);
}

static bool read_bundle(Import import, const char *path, GError **error) {
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    import.sources = sources;
    bool succeeded = lines_read(path, read_line, &import, error);
    g_clear_pointer(&import.result, result_free);
    g_clear_pointer(&import.run, run_unref);
    return succeeded;
}

GPtrArray *bundle_runs(const char *path, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    return read_bundle((Import){.runs = runs}, path, error) ? g_steal_pointer(&runs) : NULL;
}

bool bundle_import(Store *store, const char *path, BundleCounts *added,
                   void (*seen)(const Result *result, void *data), void *data, GError **error) {
    return db_is_writing(store, error) &&
           read_bundle((Import){.store = store, .added = added, .seen = seen, .data = data}, path,
                       error);
}
