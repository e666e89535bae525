/* Adding a result. What SQL must see goes into columns: the first run's output, and the first
 * trace's times. The other facts are a packed body, which is deflated against the first result of
 * its kind, so a quiet night adds little more than the times that changed. */
#include "base/each.h"
#include "base/text.h"
#include "store/compressor.h"
#include "store/contents.h"
#include "store/packed.h"
#include "store/record_json.h"
#include "store/rows.h"
#include "store/stencil.h"

#include <string.h>
#include <xxhash.h>

/* A row of `results` under construction. `output`, `kernels`, `series` and `dictionary` are hashes.
 */
typedef struct {
    gint64 run, cell, likeness, outline, verdict;
    char *revision, *output, *kernels, *series, *dictionary;
    char *words, *kernel_ns;
    GString *body;
} Row;

static void row_clear(Row *row) {
    g_free(row->revision);
    g_free(row->output);
    g_free(row->kernels);
    g_free(row->series);
    g_free(row->dictionary);
    g_free(row->words);
    g_free(row->kernel_ns);
    g_string_free(row->body, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

void results_hash_outputs(Result *result) {
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (Sample, sample, samples)
        if (!sample->output_sha256 && g_bytes_get_size(sample->outcome.output) >= LONG_OUTPUT_BYTES)
            sample->output_sha256 =
                g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sample->outcome.output);
}

/* Those that are not loaded are in the store already. */
static bool add_contents(Store *store, const Result *result, GError **error) {
    if (result->recipe)
        EACH (const SourceFile, file, result->recipe->files)
            if (file->content && !contents_add_hashed(store, file->hash, file->content, error))
                return false;
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (const Sample, sample, samples)
        if (sample->output_sha256 && g_bytes_get_size(sample->outcome.output) &&
            !contents_add_hashed(store, sample->output_sha256, sample->outcome.output, error))
            return false;
    EACH (const KeptValues, kept, result->kept)
        if (kept->content && !contents_add_hashed(store, kept->sha256, kept->content, error))
            return false;
    return true;
}

/* Packs the facts, less those that are kept in columns or under a hash. */
static bool pack_body(Store *store, const Result *result, GString *body, GError **error) {
    g_autoptr(GHashTable) apart = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (Sample, sample, samples)
        if (sample->output_sha256 || (result->samples->len && sample == result->samples->pdata[0]))
            g_hash_table_add(apart, &sample->outcome.output);
    const Trace *trace = result_trace(result);
    if (trace)
        EACH (Kernel, kernel, trace->kernels)
            g_hash_table_add(apart, &kernel->median_ns);
    return pack(store, &result_layout, result, apart, body, error);
}

static gint64 likeness_of(const Result *result, const char *revision) {
    g_autofree char *text =
        g_strdup_printf("%s %s %s %u %u", revision, result->build_key ? result->build_key : "",
                        result->baseline_run ? result->baseline_run : "", result->samples->len,
                        result->duel_old->len);
    return (gint64)(XXH3_64bits(text, strlen(text)) >> 1);
}

/* Takes the dictionary and the stencil of the latest like result as its starting point. */
static bool add_output_and_dictionary(Store *store, const Result *result, Row *row,
                                      GError **error) {
    g_auto(Query) query = db_query(store, "outline_alike", "ii", row->cell, row->likeness);
    bool found = query_row(&query);
    if (!query_end(&query, error))
        return false;
    row->dictionary =
        found ? g_strdup(query_text(&query, 0))
              : contents_add(store, row->body->str, MIN(row->body->len, DICTIONARY_SIZE), error);
    const Sample *first = result->samples->len ? result->samples->pdata[0] : NULL;
    if (!row->dictionary || !first)
        return row->dictionary;
    if (first->output_sha256) {
        if (!contents_is_omitted(store, first->output_sha256, NULL))
            row->output = g_strdup(first->output_sha256);
        return true;
    }
    g_autoptr(GBytes) earlier = NULL;
    if (found && query_text(&query, 1) &&
        !(earlier = contents_get(store, query_text(&query, 1), error)))
        return false;
    g_autoptr(GBytes) stencil = stencil_fit(earlier, first->outcome.output, &row->words);
    row->output = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, stencil);
    return contents_add_hashed(store, row->output, stencil, error);
}

static bool add_kernels(Store *store, const Trace *trace, Row *row, GError **error) {
    if (!trace || !trace->kernels->len)
        return true;
    json_t *kernels = json_array(), *times = json_array();
    EACH (const Kernel, kernel, trace->kernels) {
        g_autofree char *symbol = g_utf8_make_valid(kernel->name, -1),
                        *name = text_kernel_name(symbol);
        const int *grid = kernel->grid, *block = kernel->block;
        json_array_append_new(kernels, json_pack("{ss ss s[iii] s[iii]}", "kernel", name, "symbol",
                                                 symbol, "grid", grid[0], grid[1], grid[2], "block",
                                                 block[0], block[1], block[2]));
        json_array_append_new(times, json_integer(kernel->median_ns));
    }
    g_autofree char *text = record_json_text(kernels);
    row->kernel_ns = record_json_text(times);
    return (row->kernels = contents_add(store, text, strlen(text), error));
}

static bool run_outline_query(Store *store, const char *name, const Result *result, Row *row,
                              GError **error) {
    return query_run(db_query(store, name, "iitttitttt", row->cell, row->likeness,
                              result->recipe ? result->recipe->identity : NULL, row->revision,
                              result->build_key, (gint64)result_coverage(result), row->output,
                              row->kernels, row->series, row->dictionary),
                     &row->outline, error);
}

static bool add_outline(Store *store, const Result *result, Row *row, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    row->likeness = likeness_of(result, row->revision);
    if (!pack(store, &series_layout, &result->timings, NULL, names, error) ||
        !(row->series = contents_add(store, names->str, names->len, error)) ||
        !add_output_and_dictionary(store, result, row, error) ||
        !add_kernels(store, result_trace(result), row, error) ||
        !run_outline_query(store, "outline_key", result, row, error))
        return false;
    if (row->outline)
        return true;
    bool added = run_outline_query(store, "add_outline", result, row, error);
    row->outline = sqlite3_last_insert_rowid(store->db);
    return added;
}

static const char *note_of(const Result *result) {
    if (result->reason || !result->findings->len)
        return result->reason;
    return ((const Finding *)result->findings->pdata[0])->summary;
}

/* Its timings differ every night, so they go with the result. */
static bool add_verdict(Store *store, const Result *result, Row *row, GError **error) {
    Result untimed = *result;
    untimed.timings = &(GPtrArray){0};
    g_autoptr(GString) body = g_string_new(NULL);
    if (!pack(store, &verdict_layout, &untimed, NULL, body, error))
        return false;
    g_autoptr(GString) deflated = compressor_deflate(store->compressor, body->str, body->len, NULL);
    if (!query_run(db_query(store, "verdict_key", "ib", row->cell, deflated), &row->verdict, error))
        return false;
    if (row->verdict)
        return true;
    bool added =
        query_run(db_query(store, "add_verdict", "ttittib", status_names[result->status],
                           verdict_names[result->verdict], (gint64)result->known, note_of(result),
                           result->baseline_run, (gint64)body->len, deflated),
                  NULL, error);
    row->verdict = sqlite3_last_insert_rowid(store->db);
    return added;
}

static bool add_row(Store *store, const Result *result, const Row *row, GError **error) {
    g_autoptr(GBytes) dictionary = contents_get(store, row->dictionary, error);
    if (!dictionary)
        return false;
    g_autoptr(GString) deflated =
        compressor_deflate(store->compressor, row->body->str, row->body->len, dictionary);
    g_autoptr(GString) times = g_string_new(NULL);
    pack_times(result->timings, times);
    return query_run(db_query(store, "add_result", "iiiitttbibt", row->run, row->cell, row->outline,
                              row->verdict, result->duel_key, row->words, row->kernel_ns, times,
                              (gint64)row->body->len, deflated, result->repeats_run),
                     NULL, error) &&
           query_run(db_query(store, "name_cell", "iit", row->cell,
                              (gint64)sqlite3_last_insert_rowid(store->db), result->lesson),
                     NULL, error);
}

bool store_add_result(Store *store, Result *result, GError **error) {
    g_auto(Row) row = {.revision = result_revision(result), .body = g_string_sized_new(4096)};
    Head head = {.run = result->run, .revision = row.revision, .coverage = result_coverage(result)};
    results_hash_outputs(result);
    return db_is_writing(store, error) && runs_add(store, result->run, &row.run, error) &&
           add_contents(store, result, error) &&
           cells_add(store, result->lesson_id, result->lesson, result->run->environment.model,
                     &row.cell, error) &&
           pack_body(store, result, row.body, error) && add_outline(store, result, &row, error) &&
           add_verdict(store, result, &row, error) && add_row(store, result, &row, error) &&
           heads_add(store, row.cell, row.run, &head, error);
}
