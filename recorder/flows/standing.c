#include "flows/standing.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "drift/text/output_diff.h"
#include "flows/doubts.h"

#include <stdlib.h>

char *lesson_revision(const Lesson *lesson, const char *model) {
    if (!lesson)
        return g_strdup(REVISION_MISSING);
    g_autoptr(Recipe) recipe = lesson->recipe ? lesson_recipe_for(lesson, model) : NULL;
    g_autoptr(Rules) rules = lesson_rules_for(lesson, model);
    return revision_of(recipe ? recipe->identity : NULL, rules);
}

bool standing_load_outputs(Store *store, Standing *standing, GError **error) {
    return store_load_outputs(store, standing->result, error) &&
           (!standing->baseline || store_load_outputs(store, standing->baseline, error));
}

void standing_drop_outputs(Standing *standing) {
    result_drop_outputs(standing->result);
    if (standing->baseline)
        result_drop_outputs(standing->baseline);
}

/* A diff is made while it is printed, when it is too late to hand an error back. */
static Diff *diff_from_store(void *store, Result *before, Result *after) {
    g_autoptr(GError) error = NULL;
    if (!store_load_outputs(store, before, &error) || !store_load_outputs(store, after, &error)) {
        say_aside("gpurec: %s\n", error->message);
        exit(error_exit_code(error));
    }
    Diff *diff = output_diff(before, after);
    result_drop_outputs(before);
    result_drop_outputs(after);
    return diff;
}

Standing *standing_from_store(Store *store, Result *result) {
    return standing_new(result, (DiffMaker){diff_from_store, store});
}

static void set_baseline(Standing *standing, Result *baseline) {
    standing->baseline = baseline;
    standing->has_baseline = true;
    g_ptr_array_unref(standing->causes);
    standing->causes = drift_causes(baseline, standing->result);
}

static void update_state(Standing *standing) {
    const Result *result = standing->result;
    standing->state = state_of(result->status, result->verdict, result->known);
}

void standing_judge(Standing *standing, Precedents *precedents) {
    judge(standing->result, precedents);
    update_state(standing);
    if (precedents->baseline && !standing->is_baseline)
        set_baseline(standing, g_steal_pointer(&precedents->baseline));
    standing_drop_outputs(standing);
}

/* Its night had a baseline that was never imported, so the differences that it found must stand. */
static bool lacks_its_baseline(Store *store, const Cell *cell, const Result *result) {
    g_autoptr(Result) baseline = NULL;
    return !cell->baseline_run && result->baseline_run &&
           (!store_result(store, result->baseline_run, cell->lesson_id, &baseline, NULL) ||
            !baseline);
}

static bool judge_again(Store *store, const Cell *cell, Standing *standing, GError **error) {
    Result *result = standing->result;
    if (!judge_reopen(store, result, error))
        return false;
    update_state(standing);
    if (lacks_its_baseline(store, cell, result)) {
        standing_drop_outputs(standing);
        return true;
    }
    g_auto(Precedents) precedents = {0};
    bool adopted = standing->is_baseline && standing->state == STATE_NEW;
    if (!adopted &&
        (!baseline_load(store, cell->lesson_id, cell->model, &precedents.baseline, error) ||
         !precedents_load(store, result, &precedents, error)))
        return false;
    standing_judge(standing, &precedents);
    return true;
}

/* `retiming` is the one that holds for its result, or NULL. */
static bool stored_verdict_holds(const Cell *cell, const Standing *standing,
                                 const Decision *retiming) {
    return judged_by_these_rules(standing->result) &&
           (!cell->baseline_run ||
            !g_strcmp0(standing->result->timing_run, retiming ? retiming->run : NULL)) &&
           (standing->is_baseline ? standing->state == STATE_NEW
                                  : !g_strcmp0(standing->result->baseline_run, cell->baseline_run));
}

/* Takes `result`. */
static Standing *standing_of(Store *store, const Cell *cell, Result *result, Depth depth,
                             GError **error) {
    g_autoptr(Standing) standing = standing_from_store(store, result);
    g_free(result->lesson);
    result->lesson = g_strdup(cell->lesson); /* it may have been renamed since */
    standing->has_baseline = cell->baseline_run;
    standing->is_baseline = !g_strcmp0(result->run->id, cell->baseline_run);
    g_autoptr(Decision) retiming = NULL;
    if (!store_retiming(store, cell->lesson_id, cell->model, result->run->order, &retiming,
                        error) ||
        (!stored_verdict_holds(cell, standing, retiming) &&
         !judge_again(store, cell, standing, error)))
        return NULL;
    if (!doubts_drop_cleared(store, result, error))
        return NULL;
    standing->acceptable &= !store_is_retracted(store, result->repeats_run);
    /* What a person is shown must not depend on whether the verdict was cached. */
    bool shows_baseline = cell->baseline_run && !standing->is_baseline &&
                          (depth == LOAD_EVERY || standing_is_shown(standing));
    if (!shows_baseline) {
        g_clear_pointer(&standing->baseline, result_free);
        g_ptr_array_set_size(standing->causes, 0);
    } else if (!standing->baseline) {
        Result *baseline = store_get_result(store, cell->baseline_run, cell->lesson_id, error);
        if (!baseline)
            return NULL;
        set_baseline(standing, baseline);
    }
    return g_steal_pointer(&standing);
}

Standing *standing_in_run(Store *store, const Cell *cell, const char *run, Depth depth,
                          GError **error) {
    Result *result = store_get_result(store, run, cell->lesson_id, error);
    return result ? standing_of(store, cell, result, depth, error) : NULL;
}

/* An acceptance of format 1 has no list. It settles the earlier results that were quiet. */
static bool settle_by_format1(Store *store, const Decision *decision, GPtrArray *heads,
                              GError **error) {
    g_autoptr(Run) accepted = store_find_run(store, decision->run, error);
    if (!accepted)
        return false;
    EACH (Head, head, heads) {
        if (head->unfinished || head->run->origin || run_compare(head->run, accepted) >= 0)
            continue;
        g_autoptr(Result) result =
            store_get_result(store, head->run->id, decision->lesson_id, error);
        if (!result)
            return false;
        head->settled = result_exit_code(result) == EXIT_QUIET;
    }
    return true;
}

static bool mark_settled(Store *store, const Cell *cell, GPtrArray *heads, GError **error) {
    g_autoptr(Decision) decision = NULL;
    if (heads->len > 1 &&
        !store_holding_decision(store, cell->lesson_id, cell->model, &decision, error))
        return false;
    if (!decision || decision->kind != DECISION_ACCEPT)
        return true;
    if (!decision->settles)
        return settle_by_format1(store, decision, heads, error);
    EACH (Head, head, heads)
        head->settled = g_strv_contains((const char *const *)decision->settles, head->run->id);
    return true;
}

static const char *newest_revision(const GPtrArray *heads) {
    const Head *newest = NULL;
    EACH (const Head, head, heads)
        if (!head->unfinished && !head->settled &&
            (!newest || run_compare(head->run, newest->run) > 0))
            newest = head;
    return newest ? newest->revision : "";
}

/* An acceptance passes over a head that is open in its own right: a person has not seen that one.
 */
static GStrv obsoleted_by(const GPtrArray *heads, const Head *accepted, gint64 now) {
    g_autoptr(GStrvBuilder) runs = g_strv_builder_new();
    EACH (const Head, head, heads)
        if (head != accepted && !head->unfinished && !head_is_still_open(heads, head, now))
            g_strv_builder_add(runs, head->run->id);
    return g_strv_builder_end(runs);
}

bool standing_among(Store *store, const Cell *cell, GPtrArray *heads, const char *revision,
                    Depth depth, Standing **standing, GError **error) {
    if (!mark_settled(store, cell, heads, error))
        return false;
    revision = revision ? revision : newest_revision(heads);
    g_autoptr(GHashTable) judged =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)standing_free);
    EACH (Head, head, heads) {
        head->open = head->only_doubted = false;
        if (head->unfinished || head->settled || !g_str_equal(head->revision, revision))
            continue;
        Standing *each = standing_in_run(store, cell, head->run->id, depth, error);
        if (!each)
            return false;
        g_hash_table_insert(judged, head, each);
        head->open = standing_waits(each);
        head->only_doubted = standing_is_doubted(each);
        head->needs = result_needs(each->result);
    }
    gint64 now = g_get_real_time();
    const Head *deciding = heads_deciding(heads, revision, now),
               *unfinished = heads_unfinished(heads, revision);
    if (g_hash_table_steal_extended(judged, deciding, NULL, (void **)standing)) {
        (*standing)->revision = g_strdup(revision);
        (*standing)->unfinished = unfinished ? run_ref(unfinished->run) : NULL;
        (*standing)->obsoletes = obsoleted_by(heads, deciding, now);
    }
    return true;
}

bool standing_at(Store *store, const Cell *cell, const char *revision, Depth depth,
                 Standing **standing, GError **error) {
    g_autoptr(GPtrArray) heads = store_heads(store, cell->lesson_id, cell->model, error);
    return heads && standing_among(store, cell, heads, revision, depth, standing, error);
}
