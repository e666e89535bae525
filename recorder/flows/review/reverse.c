#include "flows/review/reverse.h"

#include "base/each.h"
#include "base/text.h"
#include "flows/transcript_index.h"
#include "flows/transcripts.h"
#include "store/validity.h"

#include <unistd.h>

static void reversal_free(void *data) {
    Reversal *reversal = data;
    g_free(reversal->lesson);
    decision_free(reversal->before);
    g_clear_pointer(&reversal->after, decision_free);
    g_free(reversal);
}

/* One for each of the Cells that has a baseline, with no `after` yet. */
static GPtrArray *list_baselines(Store *store, const GPtrArray *cells, GError **error) {
    g_autoptr(GPtrArray) reversals = g_ptr_array_new_with_free_func(reversal_free);
    EACH (const Cell, cell, cells) {
        Decision *holder = NULL;
        if (!store_holding_decision(store, cell->lesson_id, cell->model, &holder, error))
            return NULL;
        if (holder)
            g_ptr_array_add(reversals, g_memdup2(&(Reversal){g_strdup(cell->lesson), holder, NULL},
                                                 sizeof(Reversal)));
    }
    return g_steal_pointer(&reversals);
}

static bool finish(const Workspace *workspace, GPtrArray *reversals, GError **error) {
    if (!store_commit(workspace->store, error) || !checkout_save(workspace->checkout, error))
        return false;
    EACH (Reversal, reversal, reversals)
        if (!store_holding_decision(workspace->store, reversal->before->lesson_id,
                                    reversal->before->model, &reversal->after, error))
            return false;
    return true;
}

static void keep_last_acceptances(GPtrArray *reversals, bool only_latest) {
    g_autoptr(GHashTable) last = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH (const Reversal, reversal, reversals) {
        const Decision *holder = reversal->before;
        const char *group = only_latest ? "" : holder->lesson_id;
        const gint64 *order = g_hash_table_lookup(last, group);
        if (holder->kind == DECISION_ACCEPT && (!order || *order < holder->order))
            g_hash_table_insert(last, g_strdup(group),
                                g_memdup2(&holder->order, sizeof holder->order));
    }
    for (guint i = reversals->len; i-- > 0;) {
        const Decision *holder = ((Reversal *)reversals->pdata[i])->before;
        const gint64 *order = g_hash_table_lookup(last, only_latest ? "" : holder->lesson_id);
        if (holder->kind != DECISION_ACCEPT || *order != holder->order)
            g_ptr_array_remove_index(reversals, i);
    }
}

GPtrArray *reverse_acceptances(const Workspace *workspace, const GPtrArray *cells, bool only_latest,
                               const char *by, const char *reason, GError **error) {
    Store *store = workspace->store;
    g_autoptr(GPtrArray) reversals = list_baselines(store, cells, error);
    if (!reversals)
        return NULL;
    keep_last_acceptances(reversals, only_latest);
    if (!reversals->len) {
        fail_input(
            error,
            "there is no acceptance to undo; a baseline that was adopted on a wrong night goes with `gpurec retract RUN`");
        return NULL;
    }
    g_autofree char *why = g_strstrip(text_printable(reason, -1));
    Decision undo = {
        .kind = DECISION_UNDO, .at = g_get_real_time(), .by = (char *)by, .reason = why};
    if (!store_begin(store, error) || !store_next_order(store, undo.at, &undo.order, error))
        return NULL;
    EACH (const Reversal, reversal, reversals) {
        const Decision *undone = reversal->before;
        undo.lesson = reversal->lesson;
        undo.lesson_id = undone->lesson_id;
        undo.model = undone->model;
        undo.run = undone->run;
        undo.undoes = undone->order;
        if (!checkout_recall(workspace->checkout, undone, error) ||
            !store_add_decision(store, &undo, error))
            return NULL;
    }
    return finish(workspace, reversals, error) ? g_steal_pointer(&reversals) : NULL;
}

/* The paths (char *) of the course's transcripts which tell of the run. */
static GPtrArray *transcripts_of(const Workspace *workspace, const char *run) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    Course whole = *workspace->course;
    whole.scope = NULL;
    g_auto(Survey) survey = {0};
    if (!(workspace->has_course || workspace->checkout) ||
        !checkout_survey(workspace->checkout, &whole, &survey, NULL))
        return paths;
    EACH (const Lesson, lesson, survey.lessons) {
        g_autoptr(GPtrArray) index = transcript_index(whole.root, lesson->evidence);
        EACH (const IndexEntry, entry, index)
            if (g_str_equal(entry->run, run))
                g_ptr_array_add(paths,
                                g_strdup_printf("%s/run-%s.txt", lesson->evidence, entry->night));
    }
    return paths;
}

static GPtrArray *find_run(const Workspace *workspace, const char *id, char **run, GError **error) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(Run) known = store_find_run(workspace->store, id, &problem);
    if (known) {
        *run = g_strdup(known->id);
        return transcripts_of(workspace, known->id);
    }
    g_autoptr(GPtrArray) paths = valid_run_id(id) ? transcripts_of(workspace, id) : NULL;
    if (!paths || !paths->len) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    *run = g_strdup(id);
    return g_steal_pointer(&paths);
}

static bool note_in_transcripts(const Course *course, const GPtrArray *paths,
                                const Retraction *retraction, GError **error) {
    EACH (const char, path, paths) {
        g_autofree char *whole = g_build_filename(course->root, path, NULL);
        if (access(whole, W_OK) == 0 &&
            !transcript_note_retraction(course->root, path, retraction, error))
            return false;
    }
    return true;
}

GPtrArray *reverse_run(const Workspace *workspace, const char *id, const char *by,
                       const char *reason, char **run, GError **error) {
    Store *store = workspace->store;
    g_autoptr(GPtrArray) transcripts = find_run(workspace, id, run, error);
    g_autoptr(GPtrArray) cells = transcripts ? store_cells(store, NULL, error) : NULL;
    g_autoptr(GPtrArray) reversals = cells ? list_baselines(store, cells, error) : NULL;
    if (!reversals)
        return NULL;
    for (guint i = reversals->len; i-- > 0;)
        if (!g_str_equal(((Reversal *)reversals->pdata[i])->before->run, *run))
            g_ptr_array_remove_index(reversals, i);
    g_autofree char *why = g_strstrip(text_printable(reason, -1));
    Retraction retraction = {*run, g_get_real_time(), (char *)by, why};
    bool again = store_is_retracted(store, *run);
    if (!store_begin(store, error) ||
        (!again && !store_add_retraction(store, &retraction, NULL, error)))
        return NULL;
    EACH (const Reversal, reversal, reversals)
        if (!checkout_recall(workspace->checkout, reversal->before, error))
            return NULL;
    return finish(workspace, reversals, error) &&
                   note_in_transcripts(workspace->course, transcripts, &retraction, error)
               ? g_steal_pointer(&reversals)
               : NULL;
}
