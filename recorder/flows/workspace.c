#include "flows/workspace.h"

#include "base/each.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A path that is gone, such as a missing lesson's, is resolved by its spelling. */
static char *absolute_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

/* Suggested commands spell control characters out, so that spelling names the lesson too. */
static void choose_by_name(GHashTable *chosen, const GPtrArray *cells, const char *name) {
    EACH (Cell, cell, cells) {
        g_autofree char *spelled = text_line(cell->lesson);
        if (g_str_equal(cell->lesson, name) || g_str_equal(spelled, name))
            g_hash_table_add(chosen, cell->lesson);
    }
}

/* Whether the lesson is built from the file at `path`, or was before it went missing. */
static bool has_source(Store *store, const Cell *cell, const char *path) {
    g_autoptr(Result) result = store_get_result(store, cell->latest_run, cell->lesson_id, NULL);
    if (result && !result->recipe && cell->baseline_run) {
        result_free(result);
        result = store_get_result(store, cell->baseline_run, cell->lesson_id, NULL);
    }
    g_autofree char *tail = g_strconcat("/", path, NULL);
    if (result && result->recipe)
        EACH (const SourceFile, file, result->recipe->files)
            if (g_str_equal(file->path, path) || g_str_has_suffix(file->path, tail))
                return true;
    return false;
}

/* A folder's only program is named after the folder, so its source is found by going up. */
static void choose_by_source(GHashTable *chosen, Store *store, const GPtrArray *cells,
                             const char *path) {
    g_autofree char *folder = g_strdup(path);
    for (char *slash; !g_hash_table_size(chosen) && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        EACH (Cell, cell, cells)
            if (g_str_equal(cell->lesson, folder) && has_source(store, cell, path))
                g_hash_table_add(chosen, cell->lesson);
    }
}

/* `path` is from the lessons folder: a lesson's folder, its source, or a folder of programs. */
static void choose_by_path(GHashTable *chosen, Store *store, const GPtrArray *cells,
                           const char *path) {
    g_autofree char *stem = g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".cu") ? 3 : 0));
    choose_by_name(chosen, cells, stem);
    if (g_hash_table_size(chosen))
        return;
    EACH (Cell, cell, cells) {
        g_autofree char *folder = g_path_get_dirname(cell->lesson);
        if (g_str_equal(folder, path))
            g_hash_table_add(chosen, cell->lesson);
    }
    choose_by_source(chosen, store, cells, path);
}

static char *without_end_slashes(const char *name) {
    char *bare = g_strdup(name);
    for (size_t end = strlen(bare); end > 1 && bare[end - 1] == '/';)
        bare[--end] = '\0';
    return bare;
}

static bool is_in_scope(const Workspace *workspace, const Cell *cell) {
    return !workspace->has_course || course_covers(workspace->course, NULL, cell->lesson);
}

static void choose(GHashTable *chosen, const Workspace *workspace, const GPtrArray *cells,
                   const char *name) {
    g_autofree char *bare = without_end_slashes(name);
    choose_by_name(chosen, cells, bare);
    if (g_hash_table_size(chosen) || !*name)
        return;

    g_autofree char *path = absolute_path(name);
    g_autofree char *lessons = g_strconcat(workspace->course->folder, "/", NULL);
    if (g_str_has_prefix(path, lessons))
        choose_by_path(chosen, workspace->store, cells, path + strlen(lessons));
    if (workspace->has_course || !g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    /* With only a database, the lessons folder is unknown: the longest tail that fits is meant. */
    for (char *tail = path; tail && !g_hash_table_size(chosen); tail = strchr(tail + 1, '/'))
        choose_by_path(chosen, workspace->store, cells, tail + 1);
}

static bool is_glob(const char *name) {
    return strpbrk(name, "*?[") != NULL;
}

/* Like a name, a glob may be of lessons' names or of their paths. */
static void choose_by_glob(GHashTable *chosen, const Workspace *workspace, const GPtrArray *cells,
                           const char *name) {
    g_autofree char *glob = without_end_slashes(name), *path = g_canonicalize_filename(name, NULL);
    g_autofree char *lessons = g_strconcat(workspace->course->folder, "/", NULL);
    const char *globs[] = {glob, g_str_has_prefix(path, lessons) ? path + strlen(lessons) : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(globs) && globs[i] && !g_hash_table_size(chosen); i++)
        EACH (Cell, cell, cells)
            if (is_in_scope(workspace, cell) && !fnmatch(globs[i], cell->lesson, FNM_LEADING_DIR))
                g_hash_table_add(chosen, cell->lesson);
}

static bool fail_unknown_lesson(const GPtrArray *cells, const char *name, GError **error) {
    if (is_glob(name))
        return fail_input(error, "no recorded lesson matches \"%s\"; `gpurec plan` lists the names",
                          name);
    EACH (const Cell, cell, cells)
        if (*name && strcasestr(cell->lesson, name))
            return fail_input(error, "no lesson \"%s\" has been recorded; did you mean \"%s\"?",
                              name, cell->lesson);
    return fail_input(error, "no lesson \"%s\" has been recorded", name);
}

GPtrArray *workspace_choose(const Workspace *workspace, char **names, const char *model,
                            GHashTable *named, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(workspace->store, NULL, error);
    if (!cells)
        return NULL;
    g_autoptr(GHashTable) lessons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = names; name && *name; name++) {
        g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
        choose(chosen, workspace, cells, *name);
        bool by_glob = !g_hash_table_size(chosen) && is_glob(*name);
        if (by_glob)
            choose_by_glob(chosen, workspace, cells, *name);
        bool on_model = false;
        EACH (const Cell, cell, cells)
            if (g_hash_table_contains(chosen, cell->lesson)) {
                g_hash_table_add(lessons, g_strdup(cell->lesson));
                if (named && !by_glob)
                    g_hash_table_add(named, g_strdup(cell->lesson_id));
                on_model |= !model || model_matches(model, cell->model);
            }
        if (!g_hash_table_size(chosen))
            fail_unknown_lesson(cells, *name, error);
        else if (!on_model)
            fail_input(error, "\"%s\" has no record on a model that matches \"%s\"", *name, model);
        if (!on_model)
            return NULL;
    }

    for (guint i = cells->len; i-- > 0;) {
        const Cell *cell = cells->pdata[i];
        bool meant = names && *names ? g_hash_table_contains(lessons, cell->lesson)
                                     : is_in_scope(workspace, cell);
        if (!meant || (model && !model_matches(model, cell->model)))
            g_ptr_array_remove_index(cells, i);
    }
    if (model && !cells->len) {
        fail_input(error, "no recorded model matches \"%s\"; a glob reads like '*H100*'", model);
        return NULL;
    }
    return g_steal_pointer(&cells);
}

GPtrArray *workspace_cells(const Workspace *workspace, char **names, const char *model,
                           GError **error) {
    return workspace_choose(workspace, names, model, NULL, error);
}

Lesson *workspace_lesson(const Workspace *workspace, char **names, const GPtrArray *lessons,
                         GError **error) {
    EACH (Lesson, lesson, lessons)
        if (g_str_equal(lesson->name, *names))
            return lesson;
    g_autoptr(GPtrArray) cells = workspace_cells(workspace, names, NULL, error);
    if (!cells)
        return NULL;
    const char *name = ((Cell *)cells->pdata[0])->lesson;
    if (!g_str_equal(name, ((Cell *)cells->pdata[cells->len - 1])->lesson)) {
        fail_input(error, "%s names more than one lesson", *names);
        return NULL;
    }
    EACH (Lesson, lesson, lessons)
        if (g_str_equal(lesson->name, name))
            return lesson;
    fail_input(error, "%s is not in this course; name the course with --course PATH", name);
    return NULL;
}

static GStrvBuilder *begin_command(const Workspace *workspace, const char *verb) {
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, workspace->program, verb, NULL);
    if (workspace->db)
        g_strv_builder_add_many(words, "--db", workspace->db, NULL);
    return words;
}

/* Options follow the operands, where the reason is easy to edit, unless an operand looks like one.
 */
static char *end_command(GStrvBuilder *words, char **operands, const char *const *options) {
    bool dashed = false;
    for (char **operand = operands; *operand; operand++)
        dashed |= **operand == '-';
    if (!dashed)
        g_strv_builder_addv(words, (const char **)operands);
    g_strv_builder_addv(words, (const char **)options);
    if (dashed) {
        g_strv_builder_add(words, "--");
        g_strv_builder_addv(words, (const char **)operands);
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_strv_builder_unref(words);
    return text_command((const char *const *)argv);
}

/* A glob that matches `name`, and can be typed. */
static char *glob_for(const char *name) {
    char *glob = g_strdup(name);
    for (char *c = glob; *c; c++)
        if (strchr("*[\\", *c) || g_ascii_iscntrl(*c))
            *c = '?';
    return glob;
}

char *workspace_accept_command(const Workspace *workspace, const Standing *const *standings,
                               guint count) {
    static const char *const reasons[] = {[STATE_FAILING] = "known failure",
                                          [STATE_MISSING] = "lesson removed",
                                          [STATE_DRIFT] = "expected change",
                                          [STATE_UNSURE] = "read, and harmless"};
    GStrvBuilder *words = begin_command(workspace, "accept");
    if (workspace->path)
        g_strv_builder_add_many(words, "--course", workspace->path, NULL);
    g_auto(GStrv) lessons = g_new0(char *, count + 1);
    State mildest = STATE_FAILING;
    bool rounding = false;
    for (guint i = 0; i < count; i++) {
        lessons[i] = text_line(standings[i]->result->lesson);
        mildest = MAX(mildest, MIN(standings[i]->state, STATE_UNSURE));
        rounding |= standing_is_rounding(standings[i]);
    }
    g_autofree char *model = glob_for(standing_model(standings[0]));
    const char *options[] = {"--rounding", "--model", model, "--reason", reasons[mildest], NULL};
    const char *for_run[] = {
        "--model",        model, "--run", standings[0]->result->run->id, "--reason",
        reasons[mildest], NULL};
    return end_command(words, lessons,
                       rounding                ? options
                       : workspace->names_runs ? for_run
                                               : options + 1);
}

char *workspace_run_command(const Workspace *workspace, const char *lesson, RunKind kind) {
    static const char *const devices[] = {
        [RUN_HOST] = "--device=host", [RUN_BUILD] = "--build-only"};
    g_autofree char *only = lesson ? glob_for(lesson) : NULL;
    const char *options[] = {"--only", only, devices[kind], NULL};
    return end_command(begin_command(workspace, "run"), (char *[]){(char *)workspace->path, NULL},
                       lesson ? options : options + 2);
}

char *workspace_settle_command(const Workspace *workspace, const Standing *standing) {
    const Result *result = standing->result;
    return standing->acceptable || standing_is_doubted(standing)
               ? workspace_accept_command(workspace, &standing, 1)
               : workspace_run_command(workspace, result->lesson, result->run->kind);
}

char *workspace_why_command(const Workspace *workspace, const char *lesson, RunKind kind,
                            const char *good) {
    GStrvBuilder *words = begin_command(workspace, good ? "bisect" : "why");
    if (workspace->path)
        g_strv_builder_add_many(words, "--course", workspace->path, NULL);
    g_autofree char *name = text_line(lesson);
    const char *options[] = {"--good", good, kind == RUN_HOST ? "--device=host" : NULL, NULL};
    return end_command(words, (char *[]){name, NULL}, good ? options : options + 2);
}

char *workspace_command(const Workspace *workspace, const char *verb) {
    return end_command(begin_command(workspace, verb), (char *[]){(char *)workspace->path, NULL},
                       (const char *[]){NULL});
}
