#include "flows/review/gate.h"

#include "base/each.h"
#include "base/text.h"
#include "flows/docs/docs.h"

#include <string.h>

static void obstacle_free(void *data) {
    Obstacle *obstacle = data;
    g_free(obstacle->lesson);
    g_free(obstacle->model);
    g_free(obstacle->summary);
    g_free(obstacle->command);
    g_free(obstacle);
}

void gate_free(Gate *gate) {
    g_ptr_array_unref(gate->models);
    g_ptr_array_unref(gate->obstacles);
    g_ptr_array_unref(gate->remarks);
    g_free(gate);
}

/* Takes `command`. */
static void obstruct(Gate *gate, const char *kind, const char *lesson, const char *model,
                     const char *summary, char *command) {
    Obstacle *obstacle = g_new(Obstacle, 1);
    *obstacle = (Obstacle){kind, g_strdup(lesson), g_strdup(model), text_line(summary), command};
    g_ptr_array_add(gate->obstacles, obstacle);
}

static bool counts(const Gate *gate, const Standing *standing) {
    return standing->result->run->kind == RUN_GPU &&
           g_ptr_array_find_with_equal_func(gate->models, standing_model(standing), g_str_equal,
                                            NULL);
}

static bool require_models(Gate *gate, const char *glob, const GPtrArray *cells) {
    bool found = false;
    EACH (const Cell, cell, cells) {
        if (cell->kind != RUN_GPU || !model_matches(glob, cell->model))
            continue;
        found = true;
        if (!g_ptr_array_find_with_equal_func(gate->models, cell->model, g_str_equal, NULL))
            g_ptr_array_add(gate->models, g_strdup(cell->model));
    }
    return found;
}

static bool choose_models(const Workspace *workspace, Gate *gate, GError **error) {
    /* All cells, so that a model counts even where it has none of the lessons in scope. */
    g_autoptr(GPtrArray) cells = store_cells(workspace->store, NULL, error);
    if (!cells)
        return false;
    char **globs = workspace->course->release_models;
    if (!*globs && !require_models(gate, "*", cells))
        obstruct(gate, "no-evidence", NULL, NULL,
                 "nothing has been recorded on a GPU; host and build-only records don't count",
                 workspace_run_command(workspace, NULL, RUN_GPU));
    for (char **glob = globs; *glob; glob++)
        if (!require_models(gate, *glob, cells))
            obstruct(gate, "no-evidence", NULL, *glob,
                     "nothing has been recorded on a GPU that matches this required model",
                     workspace_run_command(workspace, NULL, RUN_GPU));
    return true;
}

static bool same_words(char **a, char **b) {
    static const char *const none[] = {NULL};
    return g_strv_equal(a ? (const char *const *)a : none, b ? (const char *const *)b : none);
}

/* A pass under a waiver that has since been withdrawn is no evidence. */
static bool judge_alike(const Rules *a, const Rules *b) {
    const GArray *codes = a->expect_errors;
    return !a->skip == !b->skip && a->min_compute == b->min_compute &&
           a->tolerance == b->tolerance && a->expect_failure == b->expect_failure &&
           same_words(a->ignore, b->ignore) && same_words(a->expect_text, b->expect_text) &&
           codes->len == b->expect_errors->len &&
           (!codes->len || !memcmp(codes->data, b->expect_errors->data, codes->len * sizeof(int)));
}

/* Why the result is not of the lesson as it is today, or NULL. */
static const char *staleness(const Lesson *lesson, const Result *result) {
    if (!lesson)
        return result->status == STATUS_MISSING ? NULL : "the lesson has left the course";
    if (result->status == STATUS_MISSING)
        return "the lesson has come back";
    const char *model = result->run->environment.model;
    g_autoptr(Recipe) recipe = lesson->recipe ? lesson_recipe_for(lesson, model) : NULL;
    if (g_strcmp0(recipe ? recipe->identity : NULL,
                  result->recipe ? result->recipe->identity : NULL) != 0)
        return "the sources have changed";
    g_autoptr(Rules) rules = lesson_rules_for(lesson, model);
    return judge_alike(rules, result->rules) ? NULL : "the rules in lesson.json have changed";
}

/* Sets `outdated` where it applies, and returns the kind of obstacle that this is. */
static const char *mark_outdated(const Course *course, const Lesson *lesson, Standing *standing) {
    const Run *run = standing->result->run;
    const char *stale = staleness(lesson, standing->result);
    if (stale) {
        standing->outdated = g_strdup_printf("%s since the run of %s", stale, run->night);
        return lesson ? "stale" : "gone";
    }
    gint64 age = g_get_real_time() - run->started;
    if (!lesson || !course->max_age_days)
        return NULL;
    if (age < -G_TIME_SPAN_DAY)
        standing->outdated = g_strdup("its run is dated in the future, so its age is unknown");
    else if ((double)age / G_TIME_SPAN_DAY > course->max_age_days)
        standing->outdated = g_strdup_printf("its run is %.1f days old, and the limit is %d",
                                             (double)age / G_TIME_SPAN_DAY, course->max_age_days);
    return standing->outdated ? "old" : NULL;
}

static void check_cell(const Workspace *workspace, Gate *gate, const Lesson *lesson,
                       Standing *standing) {
    const char *name = standing->result->lesson, *model = standing_model(standing);
    const char *outdated = mark_outdated(workspace->course, lesson, standing);
    if (!counts(gate, standing))
        return;
    if (outdated) {
        obstruct(gate, outdated, name, model, standing->outdated,
                 workspace_run_command(workspace, name, RUN_GPU));
    } else if (state_is_open(standing->state)) {
        g_autofree char *summary = g_strdup_printf("%s since %s: %s", state_names[standing->state],
                                                   standing->since, standing_headline(standing));
        obstruct(gate, state_names[standing->state], name, model, summary,
                 g_strdup(standing->command));
    } else if (standing->result->status == STATUS_BUILT) {
        obstruct(gate, "no-evidence", name, model, "it was built and not run",
                 workspace_run_command(workspace, name, RUN_GPU));
    } else if (standing->state <= STATE_SKIPPED) {
        g_ptr_array_add(gate->remarks, standing);
    }
}

static void check_lesson(const Workspace *workspace, Gate *gate, const Lesson *lesson,
                         GPtrArray *standings) {
    g_autoptr(GHashTable) recorded = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Standing, standing, standings) {
        if (!g_str_equal(standing->result->lesson, lesson->name))
            continue;
        check_cell(workspace, gate, lesson, standing);
        if (counts(gate, standing))
            g_hash_table_add(recorded, (char *)standing_model(standing));
    }
    EACH (const char, model, gate->models)
        if (!g_hash_table_contains(recorded, model))
            obstruct(gate, "no-evidence", lesson->name, model, "it has not been recorded there",
                     workspace_run_command(workspace, lesson->name, RUN_GPU));
}

static bool check_docs(const Workspace *workspace, Gate *gate, const GPtrArray *lessons,
                       GError **error) {
    g_autoptr(GPtrArray) places =
        docs_update(workspace->course, lessons, workspace->store, DOCS_CHECK, error);
    if (!places)
        return false;
    EACH (const StalePlace, place, places) {
        g_autofree char *text = stale_place_text(place);
        obstruct(gate, "docs", NULL, NULL, text,
                 place->mendable ? workspace_command(workspace, "docs") : NULL);
    }
    return true;
}

Gate *gate_check(const Workspace *workspace, const GPtrArray *lessons, GPtrArray *standings,
                 GError **error) {
    g_autoptr(Gate) gate = g_new(Gate, 1);
    *gate = (Gate){lessons->len, g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(obstacle_free), g_ptr_array_new()};
    if (!lessons->len) {
        obstruct(gate, "no-lessons", NULL, NULL, "no lessons were found", NULL);
        return g_steal_pointer(&gate);
    }
    if (!choose_models(workspace, gate, error))
        return NULL;

    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Lesson, lesson, lessons) {
        g_hash_table_add(present, lesson->name);
        check_lesson(workspace, gate, lesson, standings);
    }
    EACH (Standing, standing, standings)
        if (!g_hash_table_contains(present, standing->result->lesson))
            check_cell(workspace, gate, NULL, standing);
    return check_docs(workspace, gate, lessons, error) ? g_steal_pointer(&gate) : NULL;
}
