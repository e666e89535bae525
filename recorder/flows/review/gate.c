#include "flows/review/gate.h"
#include "render/docs.h"

#include "base/each.h"
#include "base/index.h"
#include "base/text.h"
#include "flows/docs/docs.h"
#include "flows/later_nights.h"
#include "flows/review/gate_rule.h"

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
    g_ptr_array_unref(gate->earlier);
    g_free(gate);
}

/* Takes `command`. */
static void obstruct(Gate *gate, const char *kind, const char *lesson, const char *model,
                     const char *summary, char *command) {
    Obstacle *obstacle = g_new(Obstacle, 1);
    *obstacle =
        (Obstacle){kind, g_strdup(lesson), g_strdup(model), text_line(summary), command, false};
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

/* Among all cells, so that a model counts even where it has none of the lessons in scope. */
static void choose_models(const Workspace *workspace, Gate *gate, const GPtrArray *cells) {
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
}

/* What one call of gate_check works with. All borrowed. */
typedef struct {
    const Workspace *workspace;
    GHashTable *cells; /* all of the store's, by key_of */
    Gate *gate;
} Check;

static char *key_of(const char *lesson_id, const char *model) {
    return g_strconcat(lesson_id, " ", model, NULL);
}

static const Cell *cell_of(const Check *check, const Standing *standing) {
    g_autofree char *key = key_of(standing->result->lesson_id, standing_model(standing));
    return g_hash_table_lookup(check->cells, key);
}

/* Where the cell's newest result is of another revision, an earlier one may be of the checkout's.
 */
static bool load_earlier(const Check *check, const Standing *newest, const char *revision,
                         Standing **earlier, GError **error) {
    const Cell *cell = cell_of(check, newest);
    if (!cell)
        return true;
    if (!standing_at(check->workspace->store, cell, revision, LOAD_OPEN, earlier, error))
        return false;
    if (*earlier)
        g_ptr_array_add(check->gate->earlier, *earlier);
    return !*earlier || standing_explain(check->workspace, cell, *earlier, error);
}

static char *told_by_transcript(const Section *section, const char *kind) {
    return g_strdup_printf(
        "%s in run %s, says its transcript of %s; this database lacks that night, so import it or run again",
        kind, section->run->id, section->run->night);
}

/* Nights that only the transcripts tell of can raise an obstacle, or clear one of the kinds "stale"
 * and "old". Returns the kind that is left. */
static const char *weigh_transcripts(const Check *check, const CellEvidence *evidence,
                                     const char *revision, const char *kind, char **summary) {
    const Workspace *workspace = check->workspace;
    const Cell *cell = cell_of(check, evidence->newest);
    bool outdated = !g_strcmp0(kind, "stale") || !g_strcmp0(kind, "old");
    if (!cell || (kind && !outdated))
        return kind;
    g_auto(LaterNights) later =
        later_nights(workspace->checkout, workspace->course, workspace->store, cell);
    if (later.open) {
        g_free(*summary);
        kind = state_is_open(later.open->state) ? state_names[later.open->state] : "doubt";
        *summary = told_by_transcript(later.open, kind);
        return kind;
    }
    if (!outdated || !later.quiet || gate_is_too_old(evidence, later.quiet->run))
        return kind;
    /* A transcript doesn't show the rules of lesson.json, so they must be those of a known result.
     */
    g_autofree char *told = revision_of(later.quiet->identity, evidence->newest->result->rules);
    g_autoptr(Result) known = NULL;
    store_result(workspace->store, later.quiet->run->id, cell->lesson_id, &known, NULL);
    return !known && g_str_equal(told, revision) ? NULL : kind;
}

static bool check_cell(const Check *check, const Lesson *lesson, Standing *newest, GError **error) {
    const char *name = newest->result->lesson, *model = standing_model(newest);
    g_autofree char *revision = lesson_revision(lesson, model), *summary = NULL;
    Standing *deciding = g_strcmp0(revision, newest->revision) ? NULL : newest;
    bool required = counts(check->gate, newest);
    bool came_or_went = !lesson || newest->result->status == STATUS_MISSING;
    if (!deciding && required && !came_or_went &&
        !load_earlier(check, newest, revision, &deciding, error))
        return false;
    CellEvidence evidence = {.in_course = lesson,
                             .identity = lesson && lesson->recipe ? lesson->recipe->identity : NULL,
                             .newest = newest,
                             .deciding = deciding,
                             .max_age_days = check->workspace->course->max_age_days,
                             .now = g_get_real_time()};
    gate_outdated(&evidence, newest, &newest->outdated);
    const char *kind = required ? gate_rule(&evidence, &summary) : NULL;
    const char *own_kind = kind;
    if (required && lesson)
        kind = weigh_transcripts(check, &evidence, revision, kind, &summary);
    if (own_kind && !kind)
        g_clear_pointer(&newest->outdated, g_free);
    deciding = deciding ? deciding : newest;
    if (kind) {
        bool is_result = kind == own_kind && g_str_equal(kind, standing_word(deciding));
        obstruct(check->gate, kind, name, model, summary,
                 is_result ? g_strdup(deciding->command)
                           : workspace_run_command(check->workspace, name, RUN_GPU));
        GPtrArray *obstacles = check->gate->obstacles;
        ((Obstacle *)obstacles->pdata[obstacles->len - 1])->is_result =
            is_result && deciding == newest;
    } else if (required && standing_has_remark(deciding)) {
        g_ptr_array_add(check->gate->remarks, deciding);
    }
    return true;
}

static bool is_required(const Course *course, const char *model) {
    for (char **glob = course->release_models; *glob; glob++)
        if (model_matches(*glob, model))
            return true;
    return !*course->release_models;
}

/* Adds the models that it raises an obstacle for to `recorded`. */
static void check_other_models(const Check *check, const Lesson *lesson, GHashTable *recorded) {
    const Workspace *workspace = check->workspace;
    g_autoptr(GPtrArray) open = open_nights_elsewhere(workspace->checkout, workspace->course,
                                                      workspace->store, lesson, recorded);
    EACH (const Section, section, open) {
        const char *model = section->run->environment.model, *kind = state_names[section->state];
        if (!is_required(workspace->course, model))
            continue;
        bool edited =
            g_strcmp0(section->identity, lesson->recipe ? lesson->recipe->identity : NULL);
        g_autofree char *summary = told_by_transcript(section, kind);
        obstruct(check->gate, edited ? "stale" : kind, lesson->name, model, summary,
                 workspace_run_command(workspace, lesson->name, RUN_GPU));
        g_hash_table_add(recorded, g_strdup(model));
    }
}

/* `standings` are the lesson's own. */
static bool check_lesson(const Check *check, const Lesson *lesson, const GPtrArray *standings,
                         GError **error) {
    g_autoptr(GHashTable) recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Standing, standing, standings) {
        if (!check_cell(check, lesson, standing, error))
            return false;
        g_hash_table_add(recorded, g_strdup(standing_model(standing)));
    }
    check_other_models(check, lesson, recorded);
    EACH (const char, model, check->gate->models)
        if (!g_hash_table_contains(recorded, model))
            obstruct(check->gate, "no-evidence", lesson->name, model,
                     "it has not been recorded there",
                     workspace_run_command(check->workspace, lesson->name, RUN_GPU));
    return true;
}

static bool check_docs(const Workspace *workspace, Gate *gate, const GPtrArray *lessons,
                       GError **error) {
    g_autoptr(GPtrArray) places = docs_update(workspace->course, lessons, workspace->store,
                                              workspace->checkout, DOCS_CHECK, error);
    if (!places)
        return false;
    EACH (const StalePlace, place, places) {
        g_autofree char *text = stale_place_text(place);
        obstruct(gate, "docs", NULL, NULL, text,
                 place->mendable ? workspace_command(workspace, "docs") : NULL);
    }
    return true;
}

Gate *gate_check(const Workspace *workspace, const Survey *survey, GPtrArray *standings,
                 GError **error) {
    const GPtrArray *lessons = survey->lessons;
    g_autoptr(Gate) gate = g_new(Gate, 1);
    *gate = (Gate){lessons->len,
                   survey->coverage,
                   g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(obstacle_free),
                   g_ptr_array_new(),
                   standings_new()};
    if (!lessons->len) {
        obstruct(gate, "no-lessons", NULL, NULL, "no lessons were found", NULL);
        return g_steal_pointer(&gate);
    }
    g_autoptr(GPtrArray) cells = store_cells(workspace->store, NULL, error);
    if (!cells)
        return NULL;
    choose_models(workspace, gate, cells);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Cell, cell, cells)
        g_hash_table_insert(by_key, key_of(cell->lesson_id, cell->model), cell);
    Check check = {workspace, by_key, gate};
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Index) by_lesson = index_new();
    EACH (Standing, standing, standings)
        index_add(by_lesson, standing->result->lesson, standing);
    EACH (const Lesson, lesson, lessons) {
        g_hash_table_add(present, lesson->name);
        if (!check_lesson(&check, lesson, index_find(by_lesson, lesson->name), error))
            return NULL;
    }
    EACH (Standing, standing, standings)
        if (!g_hash_table_contains(present, standing->result->lesson) &&
            !check_cell(&check, NULL, standing, error))
            return NULL;
    return check_docs(workspace, gate, lessons, error) ? g_steal_pointer(&gate) : NULL;
}
