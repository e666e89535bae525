/* Cells, and their results in brief. Nothing here inflates a result's body. */
#include "store/packed.h"
#include "store/rows.h"

#include <string.h>

static void cell_free(void *data) {
    Cell *cell = data;
    g_free(cell->lesson);
    g_free(cell->model);
    g_free(cell->latest_run);
    g_free(cell->baseline_run);
    g_free(cell);
}

GPtrArray *store_cells(Store *store, const char *model, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(cell_free);
    g_auto(Query) query = db_query(store, "cells", "t", model);
    while (query_row(&query)) {
        int kind = name_index(run_kind_names, query_text(&query, 2));
        Cell *cell = g_new(Cell, 1);
        *cell =
            (Cell){g_strdup(query_text(&query, 0)), g_strdup(query_text(&query, 1)), MAX(kind, 0),
                   g_strdup(query_text(&query, 3)), g_strdup(query_text(&query, 4))};
        g_ptr_array_add(cells, cell);
        if (kind < 0 || !cell->lesson || !cell->model || !cell->latest_run) {
            db_damaged(store, "a cell is unreadable", error);
            return NULL;
        }
    }
    return query_end(&query, error) ? g_steal_pointer(&cells) : NULL;
}

/* The texts that the summaries of one outline share. Counted. */
typedef struct {
    gint64 key;
    char *identity, *baseline_run;
    GPtrArray *series; /* Timing */
} Outline;

static void outline_clear(void *data) {
    Outline *outline = data;
    g_free(outline->identity);
    g_free(outline->baseline_run);
    g_ptr_array_unref(outline->series);
}

static void outline_unref(Outline *outline) {
    g_rc_box_release_full(outline, outline_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_unref)

static Outline *read_outline(Store *store, gint64 key, GError **error) {
    g_auto(Query) query = db_query(store, "outline_at", "i", key);
    if (!query_row(&query)) {
        if (query_end(&query, error))
            db_damaged(store, "an outline is missing", error);
        return NULL;
    }
    g_autoptr(Outline) outline = g_rc_box_new(Outline);
    *outline = (Outline){key, g_strdup(query_text(&query, 0)), g_strdup(query_text(&query, 1)),
                         timings_new()};
    return results_read_series(store, query_text(&query, 2), outline->series, error)
               ? g_steal_pointer(&outline)
               : NULL;
}

typedef struct {
    ResultSummary summary;
    Outline *outline;
    Timing timings[];
} SummaryBlock;

static void summary_free(void *data) {
    SummaryBlock *whole = data;
    run_unref(whole->summary.run);
    g_ptr_array_unref(whole->summary.timings);
    outline_unref(whole->outline);
    g_free(whole);
}

static bool add_summary(GPtrArray *summaries, const Query *row, Run *run, Outline *outline,
                        GError **error) {
    guint count = outline->series->len;
    int status = name_index(status_names, query_text(row, 2));
    int verdict = name_index(verdict_names, query_text(row, 3));
    SummaryBlock *whole = g_malloc(sizeof *whole + count * sizeof(Timing));
    whole->outline = g_rc_box_acquire(outline);
    whole->summary = (ResultSummary){.run = run_ref(run),
                                     .status = MAX(status, 0),
                                     .verdict = MAX(verdict, 0),
                                     .known = query_int(row, 4),
                                     .identity = outline->identity,
                                     .baseline_run = outline->baseline_run,
                                     .timings = g_ptr_array_sized_new(count)};
    for (guint i = 0; i < count; i++) {
        whole->timings[i] = *(Timing *)outline->series->pdata[i];
        g_ptr_array_add(whole->summary.timings, &whole->timings[i]);
    }
    g_ptr_array_add(summaries, whole);
    size_t size = 0;
    const void *times = query_blob(row, 5, &size);
    return (status >= 0 && verdict >= 0 && unpack_times(times, size, whole->summary.timings)) ||
           db_damaged(row->store, "a result is unreadable", error);
}

static int compare_summaries(const void *a, const void *b) {
    const Run *first = (*(ResultSummary *const *)a)->run,
              *second = (*(ResultSummary *const *)b)->run;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return strcmp(first->id, second->id);
}

GPtrArray *store_history(Store *store, const char *lesson, const char *model, int limit,
                         GError **error) {
    g_autoptr(GPtrArray) summaries = g_ptr_array_new_with_free_func(summary_free);
    g_autoptr(Outline) outline = NULL;
    g_auto(Query) query = db_query(store, "history", "tt", lesson, model);
    for (gint64 last_order = G_MININT64; query_row(&query);) {
        g_autoptr(Run) run = runs_get(store, query_int(&query, 0), error);
        if (!run)
            return NULL;
        if (summaries->len >= (guint)limit && run->order != last_order)
            break;
        last_order = run->order;
        if (!outline || outline->key != query_int(&query, 1)) {
            g_clear_pointer(&outline, outline_unref);
            outline = read_outline(store, query_int(&query, 1), error);
        }
        if (!outline || !add_summary(summaries, &query, run, outline, error))
            return NULL;
    }
    g_ptr_array_sort(summaries, compare_summaries);
    if (summaries->len > (guint)limit)
        g_ptr_array_remove_range(summaries, 0, summaries->len - (guint)limit);
    return query_end(&query, error) ? g_steal_pointer(&summaries) : NULL;
}
