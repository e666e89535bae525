/* Reading results back; results_write.c says how they are kept. */
#include "base/each.h"
#include "store/compressor.h"
#include "store/contents.h"
#include "store/packed.h"
#include "store/rows.h"
#include "store/stencil.h"

/* The columns of the query "result_at". Each size is followed by its body. */
enum { RUN, SERIES, TIMES, DICTIONARY, FACTS_SIZE, VERDICT_SIZE = 6, OUTPUT = 8, WORDS, KERNEL_NS };

bool results_read_series(Store *store, const char *hash, GPtrArray *timings, GError **error) {
    g_autoptr(GBytes) names = contents_get(store, hash, error);
    return names && unpack(store, &series_layout, names, &timings, error);
}

static bool unpack_body(const Query *row, int size_column, GBytes *dictionary, const Layout *layout,
                        Result *result, GError **error) {
    size_t size = 0;
    const void *data = query_blob(row, size_column + 1, &size);
    g_autoptr(GBytes) body = compressor_inflate(row->store->compressor, data, size,
                                                query_int(row, size_column), dictionary);
    return body ? unpack(row->store, layout, body, result, error)
                : db_damaged(row->store, "a result fails its checksum", error);
}

Result *results_unpack(const Query *row, const Layout *layout, GError **error) {
    Store *store = row->store;
    g_autoptr(Run) run = runs_get(store, query_int(row, RUN), error);
    g_autoptr(GBytes) dictionary =
        run ? contents_get(store, query_text(row, DICTIONARY), error) : NULL;
    g_autoptr(Result) result = dictionary ? result_new(run, NULL) : NULL;
    if (!result || !unpack_body(row, FACTS_SIZE, dictionary, layout, result, error) ||
        !results_read_series(store, query_text(row, SERIES), result->timings, error))
        return NULL;
    size_t size = 0;
    const void *times = query_blob(row, TIMES, &size);
    return unpack_times(times, size, result->timings) ||
                   db_damaged(store, "a result's times are unreadable", error)
               ? g_steal_pointer(&result)
               : NULL;
}

static bool read_outputs(const Query *row, Result *result, GError **error) {
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (Sample, sample, samples) {
        GBytes **output = &sample->outcome.output;
        if (*output)
            continue;
        if (sample->output_sha256) {
            *output = g_bytes_new_static("", 0);
            continue;
        }
        g_autoptr(GBytes) stencil = contents_get(row->store, query_text(row, OUTPUT), error);
        if (!stencil)
            return false;
        if (!(*output = stencil_fill(stencil, query_text(row, WORDS))))
            return db_damaged(row->store, "an output is unreadable", error);
    }
    return true;
}

static bool read_kernel_times(const Query *row, const Trace *trace, GError **error) {
    if (!trace || !trace->kernels->len)
        return true;
    char *at = (char *)query_text(row, KERNEL_NS);
    EACH (Kernel, kernel, trace->kernels) {
        if (!at || (*at != '[' && *at != ','))
            return db_damaged(row->store, "a result's times are unreadable", error);
        kernel->median_ns = g_ascii_strtoll(at + 1, &at, 10);
    }
    return true;
}

Result *results_get(Store *store, gint64 key, GError **error) {
    g_auto(Query) query = db_query(store, "result_at", "i", key);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            db_damaged(store, "a part of a result is missing", error);
        return NULL;
    }
    g_autoptr(Result) result = results_unpack(&query, &result_layout, error);
    bool whole = result &&
                 unpack_body(&query, VERDICT_SIZE, NULL, &verdict_layout, result, error) &&
                 read_outputs(&query, result, error) &&
                 read_kernel_times(&query, result_trace(result), error);
    return whole ? g_steal_pointer(&result) : NULL;
}

bool store_load_outputs(Store *store, Result *result, GError **error) {
    g_autoptr(GHashTable) loaded = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) samples = result_all_samples(result);
    EACH (Sample, sample, samples) {
        if (!sample->output_sha256 || g_bytes_get_size(sample->outcome.output))
            continue;
        if ((sample->output_omitted = contents_is_omitted(store, sample->output_sha256, NULL)))
            continue;
        GBytes *twin = g_hash_table_lookup(loaded, sample->output_sha256);
        GBytes *output =
            twin ? g_bytes_ref(twin) : contents_get(store, sample->output_sha256, error);
        if (!output)
            return false;
        g_bytes_unref(sample->outcome.output);
        sample->outcome.output = output;
        g_hash_table_insert(loaded, sample->output_sha256, output);
    }
    return true;
}

/* Reads the result while `finder` is still under way, so that the file is locked only once. */
static bool load_found(Query finder, Result **result, GError **error) {
    g_auto(Query) query = finder;
    *result = NULL;
    if (!query_row(&query))
        return query_end(&query, error);
    *result = results_get(query.store, query_int(&query, 0), error);
    return *result;
}

bool store_result(Store *store, const char *run, const char *lesson, Result **result,
                  GError **error) {
    return load_found(db_query(store, "find_result", "tt", run, lesson), result, error);
}

Result *store_get_result(Store *store, const char *run, const char *lesson, GError **error) {
    Result *result = NULL;
    if (store_result(store, run, lesson, &result, error) && !result)
        db_damaged(store, "a baseline or another result is missing", error);
    return result;
}

bool store_earlier(Store *store, const Result *later, unsigned coverage, Result **result,
                   GError **error) {
    const Run *run = later->run;
    return load_found(db_query(store, "find_earlier", "ttiti", later->lesson_id,
                               run->environment.model, run->order, run->id, (gint64)coverage),
                      result, error);
}

bool store_duel(Store *store, const char *lesson, const char *model, const char *build_key,
                const char *duel_key, Result **result, GError **error) {
    return load_found(db_query(store, "find_duel", "tttt", lesson, model, build_key, duel_key),
                      result, error);
}
