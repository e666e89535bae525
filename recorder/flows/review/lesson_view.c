#include "flows/review/lesson_view.h"

#include "base/each.h"
#include "drift/timing/captions.h"
#include "flows/review/compare.h"
#include "flows/review/timeline.h"
#include "flows/values/exhibits.h"
#include "render/transcript.h"

#include <string.h>

enum { COMMIT_DIGITS = 12 };

static void cell_view_free(void *data) {
    CellView *cell = data;
    g_clear_pointer(&cell->exhibits, g_ptr_array_unref);
    g_clear_pointer(&cell->timeline, timeline_free);
    standing_drop_outputs((Standing *)cell->standing);
    g_clear_pointer(&cell->baseline, result_free);
    g_clear_pointer(&cell->output, g_bytes_unref);
    g_free(cell->transcript);
    g_free(cell->rerun);
    g_free(cell->why);
    g_free(cell->bisect);
    g_free(cell);
}

void lesson_view_free(LessonView *view) {
    g_ptr_array_unref(view->apart);
    g_clear_pointer(&view->comparisons, g_ptr_array_unref);
    g_ptr_array_unref(view->series);
    g_ptr_array_unref(view->cells);
    g_free(view);
}

static void word_commands(const Workspace *workspace, const Cell *cell, CellView *view) {
    const Standing *standing = view->standing;
    if (!standing_waits(standing) || standing->state == STATE_MISSING)
        return;
    view->rerun = workspace_run_command(workspace, cell->lesson, cell->kind);
    if (!standing->baseline || !state_is_open(standing->state) || cell->kind == RUN_BUILD)
        return;
    view->why = workspace_why_command(workspace, cell->lesson, cell->kind, NULL);
    const char *then = standing->baseline->run->commit, *now = standing->result->run->commit;
    g_autofree char *good = then && now && strncmp(then, now, COMMIT_DIGITS) != 0
                                ? g_strndup(then, COMMIT_DIGITS)
                                : NULL;
    if (good && standing->sources)
        view->bisect = workspace_why_command(workspace, cell->lesson, cell->kind, good);
}

static bool load_cell(const Workspace *workspace, const Cell *cell, Standing *standing,
                      CellView *view, GError **error) {
    Store *store = workspace->store;
    g_autoptr(Result) told =
        store_get_result(store, standing->result->run->id, cell->lesson_id, error);
    if (!told || !store_load_outputs(store, told, error))
        return false;
    view->transcript = result_lacks_output(told) ? NULL : transcript_section(told);
    result_drop_outputs(told);
    if (!(view->timeline = timeline_load(store, cell, RECENT_NIGHTS, error)))
        return false;
    standing_load_sources(workspace, standing, false);
    view->exhibits = exhibits_load(store, standing->result, standing->baseline);
    word_commands(workspace, cell, view);
    const char *baseline =
        standing->baseline || standing->is_baseline ? NULL : standing->result->baseline_run;
    if (baseline && !store_result(store, baseline, cell->lesson_id, &view->baseline, error))
        return false;
    if (!standing_load_outputs(store, standing, error))
        return false;
    const Sample *shown = result_shown_sample(standing->result);
    view->output = shown ? g_bytes_ref(shown->outcome.output) : NULL;
    return true;
}

static void add_series(GPtrArray *series, GHashTable *keys, const CellView *cell, bool printed) {
    const GPtrArray *timings = timeline_timings(cell->timeline);
    g_autoptr(GHashTable) captions = NULL;
    for (guint i = 0; timings && i < timings->len; i++) {
        const Timing *timing = timings->pdata[i];
        if (timing->printed != printed || !g_hash_table_add(keys, timing->key))
            continue;
        if (printed && !captions)
            captions = captions_of(cell->standing->result);
        const char *caption = printed ? g_hash_table_lookup(captions, timing->key) : timing->label;
        Timing copy = {g_strdup(timing->key),
                       caption ? g_strdup(caption) : caption_of_label(timing->label),
                       g_strdup(timing->unit), printed, 0};
        g_ptr_array_add(series, g_memdup2(&copy, sizeof copy));
    }
}

static bool compare_models(const Workspace *workspace, const GPtrArray *cells, LessonView *view,
                           GError **error) {
    if (!(view->comparisons = compare_across(workspace, cells, error)))
        return false;
    EACH (const Comparison, comparison, view->comparisons)
        EACH (const ModelGroup, group, comparison->groups)
            g_ptr_array_add(view->apart,
                            group->difference
                                ? exhibits_load(workspace->store, group->difference->result,
                                                group->difference->baseline)
                                : g_ptr_array_new());
    return true;
}

static const Cell *cell_of(const GPtrArray *cells, const Standing *standing) {
    EACH (const Cell, cell, cells)
        if (g_str_equal(cell->model, standing_model(standing)) &&
            g_str_equal(cell->lesson_id, standing->result->lesson_id))
            return cell;
    return NULL;
}

LessonView *lesson_view_load(const Workspace *workspace, const Overview *overview, guint row,
                             const GPtrArray *cells, GError **error) {
    g_autoptr(LessonView) view = g_new(LessonView, 1);
    *view = (LessonView){overview->lessons->pdata[row],
                         g_ptr_array_new_with_free_func(cell_view_free), timings_new(), NULL,
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
    for (guint column = 0; column < overview->models->len; column++) {
        Standing *standing = overview_cell(overview, row, column);
        const Cell *cell = standing ? cell_of(cells, standing) : NULL;
        if (!cell)
            continue;
        CellView *cell_view = g_new(CellView, 1);
        *cell_view = (CellView){.standing = standing};
        g_ptr_array_add(view->cells, cell_view);
        if (!load_cell(workspace, cell, standing, cell_view, error))
            return NULL;
        /* Models are compared by the results that their pages show, and only where the lesson ran.
         */
        Cell as_shown = *cell;
        as_shown.latest_run = standing->result->run->id;
        if (standing->result->samples->len)
            g_ptr_array_add(shown, g_memdup2(&as_shown, sizeof as_shown));
    }
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (int printed = 0; printed < 2; printed++)
        EACH (const CellView, cell, view->cells)
            add_series(view->series, keys, cell, printed);
    return compare_models(workspace, shown, view, error) ? g_steal_pointer(&view) : NULL;
}
