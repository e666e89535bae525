#include "flows/review/compare.h"

#include "base/each.h"

#include <string.h>

static bool has_name(GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static bool is_of(const Cell *cell, const Run *run, GPtrArray *lessons) {
    return g_str_equal(cell->model, run->environment.model) && has_name(lessons, cell->lesson_id);
}

GPtrArray *compare_run(const Workspace *workspace, const GPtrArray *cells, const Run *run,
                       Depth depth, GError **error) {
    g_autoptr(GPtrArray) lessons = store_run_lessons(workspace->store, run->id, error);
    if (!lessons)
        return NULL;
    g_autoptr(GPtrArray) standings = standings_new();
    EACH (const Cell, cell, cells) {
        if (!is_of(cell, run, lessons))
            continue;
        Standing *standing = standing_in_run(workspace->store, cell, run->id, depth, error);
        if (!standing)
            return NULL;
        g_ptr_array_add(standings, standing);
        if (g_str_equal(run->id, cell->latest_run) &&
            !standing_explain(workspace, cell, standing, error))
            return NULL;
    }
    return g_steal_pointer(&standings);
}

/* Only the samples that ended alike: they are to teach what varies, and not to change a status.
 * Traced ones go first, since values are kept, and their wobble measured, from the first version.
 */
static void take_repeats(Result *result, Result *baseline) {
    int traced = 0;
    for (guint i = 0; i < baseline->samples->len;) {
        const Sample *sample = baseline->samples->pdata[i];
        if (sample->status == result->status)
            g_ptr_array_insert(result->samples, sample->trace ? traced++ : -1,
                               g_ptr_array_steal_index(baseline->samples, i));
        else
            i++;
    }
    while (baseline->kept->len)
        g_ptr_array_add(result->kept, g_ptr_array_steal_index_fast(baseline->kept, 0));
    while (baseline->differences->len)
        g_ptr_array_add(result->differences,
                        g_ptr_array_steal_index_fast(baseline->differences, 0));
    if (!judged_by_these_rules(baseline))
        g_clear_pointer(&result->edition, g_free);
}

/* A quiet night runs a lesson once, which can't teach what varies. It was found the same as its
 * baseline, so that baseline's repeats stand in for its own. */
static Result *result_with_repeats(Store *store, const char *run, const char *lesson,
                                   GError **error) {
    g_autoptr(Result) result = store_get_result(store, run, lesson, error);
    if (result && !result_can_be_baseline(result) && result->baseline_run) {
        g_autoptr(Result) baseline = NULL;
        if (!store_result(store, result->baseline_run, lesson, &baseline, error))
            return NULL;
        if (baseline)
            take_repeats(result, baseline);
    }
    return g_steal_pointer(&result);
}

typedef Result *(*Loader)(Store *store, const char *run, const char *lesson, GError **error);

static Standing *compare_pair(Store *store, Loader load, const char *lesson, const char *before,
                              const char *after, GError **error) {
    Result *result = load(store, after, lesson, error);
    if (!result)
        return NULL;
    g_autoptr(Standing) standing = standing_from_store(store, result);
    g_auto(Precedents) precedents = {.baseline = load(store, before, lesson, error)};
    if (!precedents.baseline || !judge_reopen(store, precedents.baseline, error) ||
        !judge_reopen(store, result, error) ||
        !precedents_load_duel(store, result, &precedents, error))
        return NULL;
    standing_judge(standing, &precedents);
    return g_steal_pointer(&standing);
}

GPtrArray *compare_runs(const Workspace *workspace, const GPtrArray *cells, const Run *before,
                        const Run *after, GPtrArray *unpaired, GError **error) {
    g_autoptr(GPtrArray) old = store_run_lessons(workspace->store, before->id, error);
    g_autoptr(GPtrArray) new = old ? store_run_lessons(workspace->store, after->id, error) : NULL;
    if (!new)
        return NULL;
    g_autoptr(GPtrArray) standings = standings_new();
    EACH (const Cell, cell, cells) {
        if (is_of(cell, after, new) && has_name(old, cell->lesson_id)) {
            Standing *pair = compare_pair(workspace->store, result_with_repeats, cell->lesson_id,
                                          before->id, after->id, error);
            if (!pair)
                return NULL;
            g_ptr_array_add(standings, pair);
        } else if (is_of(cell, after, new) ||
                   (is_of(cell, before, old) && !has_name(new, cell->lesson_id))) {
            g_ptr_array_add(unpaired, g_strdup(cell->lesson));
        }
    }
    return g_steal_pointer(&standings);
}

GPtrArray *compare_nights(const Workspace *workspace, const GPtrArray *cells, const char *before,
                          const char *after, Depth depth, GPtrArray *unpaired, GError **error) {
    Store *store = workspace->store;
    g_autoptr(GPtrArray) standings = standings_new();
    EACH (const Cell, cell, cells) {
        g_autofree char *old = NULL, *new = NULL;
        if ((before && !store_run_as_of(store, cell, before, &old, error)) ||
            !store_run_as_of(store, cell, after, &new, error))
            return NULL;
        if (before && !old != !new)
            g_ptr_array_add(unpaired, g_strdup(cell->lesson));
        if (!new || (before && !old))
            continue;
        Standing *standing =
            before ? compare_pair(store, result_with_repeats, cell->lesson_id, old, new, error)
                   : standing_in_run(store, cell, new, depth, error);
        if (!standing)
            return NULL;
        g_ptr_array_add(standings, standing);
    }
    if (standings->len)
        return g_steal_pointer(&standings);
    fail_input(error, "this database has no results from %s or before",
               before && strcmp(before, after) < 0 ? before : after);
    return NULL;
}

static void group_free(void *data) {
    ModelGroup *group = data;
    g_ptr_array_unref(group->models);
    g_clear_pointer(&group->difference, standing_free);
    g_free(group);
}

static void comparison_free(void *data) {
    Comparison *comparison = data;
    g_free(comparison->lesson);
    g_ptr_array_unref(comparison->groups);
    g_free(comparison);
}

/* Returns whether the models disagree. An unsure change is no disagreement, but it stays, since it
 * may be larger than those that are. */
static bool keep_disagreements(GPtrArray *findings) {
    bool disagree = false;
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        bool unsure_change = finding->level == LEVEL_UNSURE && finding->size != SIZE_UNKNOWN;
        if (finding->kind == KIND_TIMING || finding->kind == KIND_BUILD ||
            (finding->level != LEVEL_DRIFT && !unsure_change))
            g_ptr_array_remove_index(findings, i);
        else
            disagree |= finding->level == LEVEL_DRIFT;
    }
    return disagree;
}

/* Most models agree, which the nights' own runs can show. Only a difference needs the repeats. */
static Standing *compare_models(Store *store, const char *run, const Cell *cell, GError **error) {
    Standing *pair =
        compare_pair(store, store_get_result, cell->lesson_id, run, cell->latest_run, error);
    if (!pair || !keep_disagreements(pair->result->findings))
        return pair;
    standing_free(pair);
    return compare_pair(store, result_with_repeats, cell->lesson_id, run, cell->latest_run, error);
}

/* Puts the cell's model into the first group that it agrees with, or into a new one. */
static bool join_group(Store *store, GPtrArray *groups, const Cell *first, const Cell *cell,
                       GError **error) {
    g_autoptr(Standing) from_first = NULL;
    EACH (ModelGroup, group, groups) {
        const char *run =
            group->difference ? group->difference->result->run->id : first->latest_run;
        g_autoptr(Standing) pair = compare_models(store, run, cell, error);
        if (!pair)
            return false;
        if (!keep_disagreements(pair->result->findings)) {
            g_ptr_array_add(group->models, g_strdup(cell->model));
            return true;
        }
        if (!from_first)
            from_first = g_steal_pointer(&pair);
    }
    ModelGroup *group = g_new(ModelGroup, 1);
    *group = (ModelGroup){g_ptr_array_new_with_free_func(g_free), g_steal_pointer(&from_first)};
    g_ptr_array_add(group->models, g_strdup(cell->model));
    g_ptr_array_add(groups, group);
    return true;
}

GPtrArray *compare_across(const Workspace *workspace, const GPtrArray *cells, GError **error) {
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new_with_free_func(comparison_free);
    const Cell *first = NULL;
    Comparison *comparison = NULL;
    EACH (const Cell, cell, cells) {
        if (cell->kind != RUN_GPU)
            continue;
        if (!first || !g_str_equal(first->lesson, cell->lesson)) {
            first = cell;
            comparison = NULL;
            continue;
        }
        if (!comparison) {
            comparison = g_new(Comparison, 1);
            *comparison =
                (Comparison){g_strdup(cell->lesson), g_ptr_array_new_with_free_func(group_free)};
            g_ptr_array_add(comparisons, comparison);
            join_group(workspace->store, comparison->groups, first, first, NULL);
        }
        if (!join_group(workspace->store, comparison->groups, first, cell, error))
            return NULL;
    }
    return g_steal_pointer(&comparisons);
}
