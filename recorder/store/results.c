/* A result's row holds what history needs in columns, and the rest as a packed body. The body is
 * deflated against the first result of the same outline, so a quiet night adds little more than
 * the times that changed. */
#include "base/each.h"
#include "store/compressor.h"
#include "store/contents.h"
#include "store/packed.h"
#include "store/rows.h"

typedef struct {
    gint64 key;
    char *dictionary; /* its hash */
} Outline;

static void outline_clear(Outline *outline) {
    g_free(outline->dictionary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

static bool add_sources(Store *store, const Recipe *recipe, GError **error) {
    EACH (const SourceFile, file, recipe->files)
        if (file->content && !contents_add_hashed(store, file->hash, file->content, error))
            return false;
    return true;
}

static bool add_cell(Store *store, const Result *result, gint64 *key, GError **error) {
    const char *lesson = result->lesson, *model = result->run->environment.model;
    if (!query_run(db_query(store, "cell_key", "tt", lesson, model), key, error))
        return false;
    if (*key)
        return true;
    bool added = query_run(db_query(store, "add_cell", "tt", lesson, model), NULL, error);
    *key = sqlite3_last_insert_rowid(store->db);
    return added;
}

static bool add_outline(Store *store, const Result *result, gint64 cell, const GString *body,
                        Outline *outline, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    if (!pack(store, &series_layout, &result->timings, names, error))
        return false;
    g_autofree char *series = contents_add(store, names->str, names->len, error);
    if (!series)
        return false;
    const char *identity = result->recipe ? result->recipe->identity : NULL;
    gint64 samples = result->samples->len + result->duel_old->len + result->duel_new->len;
    g_auto(Query) query = db_query(store, "outline", "itttit", cell, identity, result->build_key,
                                   result->baseline_run, samples, series);
    if (query_row(&query))
        *outline = (Outline){query_int(&query, 0), g_strdup(query_text(&query, 1))};
    if (!query_end(&query, error))
        return false;
    if (outline->key)
        return true;
    if (!outline->dictionary)
        outline->dictionary =
            contents_add(store, body->str, MIN(body->len, DICTIONARY_SIZE), error);
    if (!outline->dictionary ||
        !query_run(db_query(store, "add_outline", "itttitt", cell, identity, result->build_key,
                            result->baseline_run, samples, series, outline->dictionary),
                   NULL, error))
        return false;
    outline->key = sqlite3_last_insert_rowid(store->db);
    return true;
}

static bool pack_body(Store *store, const Result *result, GString *body, GError **error) {
    Result untimed = *result;
    untimed.timings = &(GPtrArray){0};
    return pack(store, &result_layout, &untimed, body, error);
}

static const char *note_of(const Result *result) {
    if (result->reason || !result->findings->len)
        return result->reason;
    return ((const Finding *)result->findings->pdata[0])->summary;
}

bool store_add_result(Store *store, const Result *result, GError **error) {
    gint64 run = 0, cell = 0;
    g_autoptr(GString) body = g_string_sized_new(4096);
    g_auto(Outline) outline = {0};
    if (!db_is_writing(store, error) || !runs_add(store, result->run, &run, error) ||
        (result->recipe && !add_sources(store, result->recipe, error)) ||
        !add_cell(store, result, &cell, error) || !pack_body(store, result, body, error) ||
        !add_outline(store, result, cell, body, &outline, error))
        return false;
    g_autoptr(GBytes) dictionary = contents_get(store, outline.dictionary, error);
    if (!dictionary)
        return false;
    g_autoptr(GString) deflated =
        compressor_deflate(store->compressor, body->str, body->len, dictionary);
    g_autoptr(GString) times = g_string_new(NULL);
    pack_times(result->timings, times);
    return query_run(db_query(store, "add_result", "iiittittbib", run, cell, outline.key,
                              status_names[result->status], verdict_names[result->verdict],
                              (gint64)result->known, note_of(result), result->duel_key, times,
                              (gint64)body->len, deflated),
                     NULL, error);
}

bool results_read_series(Store *store, const char *hash, GPtrArray *timings, GError **error) {
    g_autoptr(GBytes) names = contents_get(store, hash, error);
    return names && unpack(store, &series_layout, names, &timings, error);
}

static bool read_result(Store *store, const Query *row, Result *result, GError **error) {
    g_autoptr(GBytes) dictionary = contents_get(store, query_text(row, 3), error);
    if (!dictionary)
        return false;
    size_t size = 0;
    const void *data = query_blob(row, 5, &size);
    g_autoptr(GBytes) body =
        compressor_inflate(store->compressor, data, size, query_int(row, 4), dictionary);
    if (!body)
        return db_damaged(store, "a result fails its checksum", error);
    if (!unpack(store, &result_layout, body, result, error) ||
        !results_read_series(store, query_text(row, 1), result->timings, error))
        return false;
    data = query_blob(row, 2, &size);
    return unpack_times(data, size, result->timings) ||
           db_damaged(store, "a result's times are unreadable", error);
}

Result *results_get(Store *store, gint64 key, GError **error) {
    g_auto(Query) query = db_query(store, "result_at", "i", key);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            db_damaged(store, "a baseline or a latest result is missing", error);
        return NULL;
    }
    g_autoptr(Run) run = runs_get(store, query_int(&query, 0), error);
    g_autoptr(Result) result = run ? result_new(run, NULL) : NULL;
    return result && read_result(store, &query, result, error) ? g_steal_pointer(&result) : NULL;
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

bool store_latest(Store *store, const char *lesson, const char *model, Result **result,
                  GError **error) {
    return load_found(db_query(store, "find_latest", "tt", lesson, model), result, error);
}

bool store_baseline(Store *store, const char *lesson, const char *model, Result **result,
                    GError **error) {
    return load_found(db_query(store, "find_baseline", "tt", lesson, model), result, error);
}

bool store_duel(Store *store, const char *lesson, const char *model, const char *build_key,
                const char *duel_key, Result **result, GError **error) {
    return load_found(db_query(store, "find_duel", "tttt", lesson, model, build_key, duel_key),
                      result, error);
}
