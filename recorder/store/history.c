/* A cell's results in brief. Nothing here inflates a result's body. */
#include "store/packed.h"
#include "store/rows.h"

/* What the summaries of one outline and one verdict share. Counted. */
typedef struct {
    gint64 outline, verdict;
    ResultSummary common; /* its timings are the series, without values */
} Shared;

static void shared_clear(void *data) {
    ResultSummary *common = &((Shared *)data)->common;
    g_free(common->identity);
    g_free(common->baseline_run);
    g_ptr_array_unref(common->timings);
}

static void shared_unref(Shared *shared) {
    g_rc_box_release_full(shared, shared_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shared, shared_unref)

static Shared *read_shared(Store *store, gint64 outline, gint64 verdict, GError **error) {
    g_auto(Query) query = db_query(store, "outline_and_verdict", "ii", outline, verdict);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            db_damaged(store, "an outline or a verdict is missing", error);
        return NULL;
    }
    int status = name_index(status_names, query_text(&query, 2));
    int word = name_index(verdict_names, query_text(&query, 3));
    if (status < 0 || word < 0) {
        db_newer(store, "it holds a status or a verdict that this one lacks", error);
        return NULL;
    }
    g_autoptr(Shared) shared = g_rc_box_new(Shared);
    *shared = (Shared){outline,
                       verdict,
                       {.status = status,
                        .verdict = word,
                        .known = query_int(&query, 4),
                        .identity = g_strdup(query_text(&query, 0)),
                        .baseline_run = g_strdup(query_text(&query, 5)),
                        .timings = timings_new()}};
    return results_read_series(store, query_text(&query, 1), shared->common.timings, error)
               ? g_steal_pointer(&shared)
               : NULL;
}

/* A summary and its timings, in one allocation. */
typedef struct {
    ResultSummary summary;
    Shared *shared;
    Timing timings[];
} SummaryBlock;

static void summary_free(void *data) {
    SummaryBlock *block = data;
    run_unref(block->summary.run);
    g_ptr_array_unref(block->summary.timings);
    shared_unref(block->shared);
    g_free(block);
}

static bool add_summary(GPtrArray *summaries, const Query *row, Run *run, Shared *shared,
                        GError **error) {
    const GPtrArray *series = shared->common.timings;
    SummaryBlock *block = g_malloc(sizeof *block + series->len * sizeof(Timing));
    block->shared = g_rc_box_acquire(shared);
    block->summary = shared->common;
    block->summary.run = run_ref(run);
    block->summary.timings = g_ptr_array_sized_new(series->len);
    for (guint i = 0; i < series->len; i++) {
        block->timings[i] = *(Timing *)series->pdata[i];
        g_ptr_array_add(block->summary.timings, &block->timings[i]);
    }
    g_ptr_array_add(summaries, block);
    size_t size = 0;
    const void *times = query_blob(row, 3, &size);
    return unpack_times(times, size, block->summary.timings) ||
           db_damaged(row->store, "a result is unreadable", error);
}

static int compare_summaries(const void *a, const void *b) {
    return run_compare((*(ResultSummary *const *)a)->run, (*(ResultSummary *const *)b)->run);
}

GPtrArray *store_history(Store *store, const char *lesson, const char *model, int limit,
                         GError **error) {
    g_autoptr(GPtrArray) summaries = g_ptr_array_new_with_free_func(summary_free);
    g_autoptr(Shared) shared = NULL;
    g_auto(Query) query = db_query(store, "history", "tt", lesson, model);
    for (gint64 last_order = G_MININT64; query_row(&query);) {
        g_autoptr(Run) run = runs_get(store, query_int(&query, 0), error);
        if (!run)
            return NULL;
        if (summaries->len >= (guint)limit && run->order != last_order)
            break;
        last_order = run->order;
        gint64 outline = query_int(&query, 1), verdict = query_int(&query, 2);
        if (!shared || shared->outline != outline || shared->verdict != verdict) {
            g_clear_pointer(&shared, shared_unref);
            shared = read_shared(store, outline, verdict, error);
        }
        if (!shared || !add_summary(summaries, &query, run, shared, error))
            return NULL;
    }
    g_ptr_array_sort(summaries, compare_summaries);
    if (summaries->len > (guint)limit)
        g_ptr_array_remove_range(summaries, 0, summaries->len - (guint)limit);
    return query_end(&query, error) ? g_steal_pointer(&summaries) : NULL;
}
