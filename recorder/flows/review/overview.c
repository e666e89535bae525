#include "flows/review/overview.h"

#include "base/each.h"
#include "base/git.h"
#include "base/text.h"
#include "flows/lessons.h"
#include "flows/review/gate.h"
#include "flows/review/thin.h"
#include "render/findings.h"

#include <math.h>
#include <string.h>

static void group_free(void *data) {
    Group *group = data;
    g_free(group->title);
    g_ptr_array_unref(group->standings);
    g_ptr_array_unref(group->commands);
    g_free(group);
}

void overview_free(Overview *overview) {
    g_free(overview->course);
    g_free(overview->folder);
    g_clear_pointer(&overview->gate, gate_free);
    g_ptr_array_unref(overview->groups);
    g_ptr_array_unref(overview->models);
    g_ptr_array_unref(overview->lessons);
    g_free(overview->matrix);
    g_ptr_array_unref(overview->standings);
    g_free(overview);
}

static gboolean run_is_of(const void *run, const void *model) {
    return g_str_equal(((const Run *)run)->environment.model, model);
}

static int by_kind_and_model(const void *left, const void *right) {
    const Run *a = *(Run *const *)left, *b = *(Run *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : strcmp(a->environment.model, b->environment.model);
}

static void list_models(Overview *overview) {
    EACH (const Standing, standing, overview->standings) {
        Run *run = standing->result->run;
        guint at = 0;
        if (!g_ptr_array_find_with_equal_func(overview->models, run->environment.model, run_is_of,
                                              &at))
            g_ptr_array_add(overview->models, run);
        else if (run->order > ((Run *)overview->models->pdata[at])->order)
            overview->models->pdata[at] = run;
    }
    g_ptr_array_sort(overview->models, by_kind_and_model);
}

static int urgency_of(GHashTable *urgencies, const char *lesson) {
    return GPOINTER_TO_INT(g_hash_table_lookup(urgencies, lesson));
}

static int by_urgency(const void *left, const void *right, void *urgencies) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int order = urgency_of(urgencies, b) - urgency_of(urgencies, a);
    return order ? order : strcmp(a, b);
}

/* A lesson that is retired on every model gets no row. */
static void list_lessons(Overview *overview, const GPtrArray *lessons) {
    g_autoptr(GHashTable) urgencies = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Lesson, lesson, lessons)
        g_hash_table_insert(urgencies, lesson->name, NULL);
    EACH (const Standing, standing, overview->standings) {
        char *name = standing->result->lesson;
        int urgency = MAX(urgency_of(urgencies, name), standing_urgency(standing));
        if (standing->state != STATE_RETIRED)
            g_hash_table_insert(urgencies, name, GINT_TO_POINTER(urgency));
    }
    g_autofree void **names = g_hash_table_get_keys_as_array(urgencies, NULL);
    for (void **name = names; *name; name++)
        g_ptr_array_add(overview->lessons, g_strdup(*name));
    g_ptr_array_sort_with_data(overview->lessons, by_urgency, urgencies);
}

static void fill_matrix(Overview *overview) {
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < overview->lessons->len; row++)
        g_hash_table_insert(rows, overview->lessons->pdata[row], GUINT_TO_POINTER(row));
    overview->matrix = g_new0(Standing *, (gsize)overview->lessons->len * overview->models->len);
    EACH (Standing, standing, overview->standings) {
        void *row = NULL;
        guint column = 0;
        if (g_hash_table_lookup_extended(rows, standing->result->lesson, NULL, &row) &&
            g_ptr_array_find_with_equal_func(overview->models, standing_model(standing), run_is_of,
                                             &column))
            overview->matrix[GPOINTER_TO_UINT(row) * overview->models->len + column] = standing;
    }
}

/* A printed number has no buffer to be measured by, so its own size counts. */
static double share_of(const Finding *finding) {
    const Figures *values = finding->values;
    double own = finding->kind == KIND_OUTPUT && values->worst_old
                     ? fabs(g_ascii_strtod(values->worst_old, NULL))
                     : 0;
    return own > 0 ? values->max_abs / own : values->scaled;
}

/* Orders results of one size: the largest error over the largest value. A nan, a changed word and a
 * changed status weigh more than any number. */
static double magnitude_of(const Standing *standing) {
    double magnitude = 0;
    EACH (const Finding, finding, standing->result->findings) {
        const Figures *values = finding->values;
        bool measured = values && values->scaled >= 0 && values->nonfinite <= 0;
        if (finding->level == LEVEL_DRIFT && (measured || finding_size(finding) == SIZE_LARGE))
            magnitude = fmax(magnitude, measured ? share_of(finding) : INFINITY);
    }
    return magnitude;
}

static int largest_first(const void *left, const void *right) {
    const Standing *a = *(Standing *const *)left, *b = *(Standing *const *)right;
    int order = standing_urgency(b) - standing_urgency(a);
    return order ? order
                 : (magnitude_of(a) < magnitude_of(b)) - (magnitude_of(a) > magnitude_of(b));
}

static char *cause_phrase(const Standing *standing) {
    if (standing->state == STATE_MISSING)
        return g_strdup("gone from the course");
    if (standing_is_doubted(standing))
        return g_strdup("in doubt");
    if (!standing->baseline)
        return g_strdup("failing with no baseline");
    if (!standing->trigger)
        return g_strdup("with no cause on record");
    if (standing->trigger_is_own)
        return g_strdup_printf("%s, since %s", standing->result->lesson, standing->trigger);
    return g_strconcat("since ", standing->trigger, NULL);
}

/* All but rounding is to be read one by one. */
static void word_commands(const Workspace *workspace, const GPtrArray *models, Group *group) {
    g_ptr_array_set_size(group->commands, 0);
    EACH (const Run, model, models) {
        g_autoptr(GPtrArray) acceptable = g_ptr_array_new();
        EACH (Standing, standing, group->standings) {
            if (!run_is_of(model, standing_model(standing)))
                continue;
            if (standing->acceptable && standing_is_rounding(standing))
                g_ptr_array_add(acceptable, standing);
            else
                g_ptr_array_add(group->commands, workspace_settle_command(workspace, standing));
        }
        if (acceptable->len)
            g_ptr_array_add(group->commands,
                            workspace_accept_command(
                                workspace, (const Standing **)acceptable->pdata, acceptable->len));
    }
}

void overview_word_commands(Overview *overview, const Workspace *workspace) {
    EACH (Group, group, overview->groups)
        word_commands(workspace, overview->models, group);
}

static void put_count_in_title(Group *group) {
    const Standing *first = group->standings->pdata[0];
    if (first->trigger_is_own && g_str_has_prefix(group->title, first->result->lesson))
        return;
    g_autoptr(GHashTable) lessons = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Standing, standing, group->standings)
        g_hash_table_add(lessons, standing->result->lesson);
    g_autofree char *cause = group->title;
    guint count = g_hash_table_size(lessons);
    group->title = g_strdup_printf("%u lesson%s, %s", count, text_plural(count), cause);
}

static int most_urgent_first(const void *left, const void *right) {
    const GPtrArray *a = (*(Group *const *)left)->standings,
                    *b = (*(Group *const *)right)->standings;
    int order = largest_first(a->pdata, b->pdata);
    return order ? order : (int)b->len - (int)a->len;
}

/* Sizes get groups of their own, so that no command settles the large along with the small. */
static void group_by_cause(Overview *overview) {
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Standing, standing, overview->standings) {
        if (!standing_waits(standing))
            continue;
        g_autofree char *cause = cause_phrase(standing);
        g_autofree char *key =
            g_strconcat(standing_word(standing), standing_size_note(standing), ": ", cause, NULL);
        Group *group = g_hash_table_lookup(groups, key);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){g_steal_pointer(&cause), g_ptr_array_new(),
                             g_ptr_array_new_with_free_func(g_free)};
            g_hash_table_insert(groups, g_steal_pointer(&key), group);
            g_ptr_array_add(overview->groups, group);
        }
        g_ptr_array_add(group->standings, standing);
    }
    EACH (Group, group, overview->groups) {
        g_ptr_array_sort(group->standings, largest_first);
        put_count_in_title(group);
    }
    g_ptr_array_sort(overview->groups, most_urgent_first);
}

Overview *overview_load(const Workspace *workspace, const GPtrArray *cells, GError **error) {
    g_auto(Survey) survey = {0};
    if (!checkout_survey(workspace->checkout, workspace->course, &survey, error))
        return NULL;
    GPtrArray *lessons = survey.lessons;
    GPtrArray *standings = standings_load(workspace, cells, lessons, LOAD_OPEN, error);
    if (!standings)
        return NULL;
    g_autoptr(Overview) overview = g_new(Overview, 1);
    *overview = (Overview){.course = g_path_get_basename(workspace->course->root),
                           .written = g_get_real_time(),
                           .standings = standings,
                           .lessons = g_ptr_array_new_with_free_func(g_free),
                           .models = g_ptr_array_new(),
                           .groups = g_ptr_array_new_with_free_func(group_free),
                           .gate = gate_check(workspace, &survey, standings, error)};
    if (!overview->gate)
        return NULL;
    if (!store_begin_reading(workspace->store, error))
        return NULL;
    EACH (Standing, standing, standings)
        standing_find_thin(workspace->store, standing);
    store_rollback(workspace->store);
    overview->folder = git_line(workspace->course->root, GIT("rev-parse", "--show-prefix"));
    list_models(overview);
    list_lessons(overview, lessons);
    fill_matrix(overview);
    group_by_cause(overview);
    overview_word_commands(overview, workspace);
    return g_steal_pointer(&overview);
}
