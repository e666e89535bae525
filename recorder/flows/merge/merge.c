#include "flows/merge/merge.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "flows/housekeeping/prune.h"
#include "flows/transcripts.h"

#include <string.h>

/* A result that is to have a section in a transcript. */
typedef struct {
    gint64 order;
    const char *run, *lesson;
} Pending;

typedef struct {
    const MergeRequest *request;
    GArray *sections;
    GStringChunk *names;
    gint64 homeless;
} Plan;

static void plan_clear(Plan *plan) {
    g_array_unref(plan->sections);
    g_string_chunk_free(plan->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static void move_free(void *data) {
    BaselineMove *move = data;
    g_free(move->from);
    decision_free(move->to);
    g_free(move);
}

void merge_free(Merge *merge) {
    g_ptr_array_unref(merge->moves);
    g_free(merge);
}

static bool holds_a_file_of(const Course *course, const Recipe *recipe) {
    EACH (const SourceFile, file, recipe->files) {
        g_autofree char *path = g_build_filename(course->root, file->path, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

/* Whether the course has the folder that the result's evidence/ belongs in. */
static bool has_home(const Course *course, const Result *result) {
    g_autofree char *folder = g_strconcat("/", result->transcript, NULL);
    *strstr(folder, "/evidence/") = '\0';
    /* The root is always there, even where the current folder is no course at all. */
    if (!*folder)
        return result->recipe && holds_a_file_of(course, result->recipe);
    g_autofree char *path = g_build_filename(course->root, folder, "/", NULL);
    g_autofree char *lessons = g_build_filename(course->folder, "/", NULL);
    return !strstr(folder, "/.") && g_str_has_prefix(path, lessons) &&
           g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void plan_section(const Result *result, void *data) {
    Plan *plan = data;
    const MergeRequest *request = plan->request;
    if (!request->course || !result->transcript)
        return;
    if (!request->evidence && !checkout_lesson(request->checkout, result->lesson_id) &&
        !has_home(request->course, result)) {
        plan->homeless++;
        return;
    }
    Pending section = {result->run->order,
                       g_string_chunk_insert_const(plan->names, result->run->id),
                       g_string_chunk_insert_const(plan->names, result->lesson_id)};
    g_array_append_val(plan->sections, section);
}

static int compare_sections(const void *a, const void *b) {
    const Pending *first = a, *second = b;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    int by_run = strcmp(first->run, second->run);
    return by_run ? by_run : strcmp(first->lesson, second->lesson);
}

/* Points the result at the folder that its lesson has today. False where its night was pruned. */
static bool place_section(const MergeRequest *request, Result *result) {
    const Lesson *lesson = checkout_lesson(request->checkout, result->lesson_id);
    if (request->evidence)
        return true;
    if (lesson) {
        g_free(result->transcript);
        result->transcript = g_strdup_printf("%s/run-%s.txt", lesson->evidence, result->run->night);
    }
    return !prune_covers(request->course->root, result);
}

/* One transcript that can't be written keeps no other from it. */
static bool append_sections(Store *store, Plan *plan, Merge *merge, GError **error) {
    const MergeRequest *request = plan->request;
    GError *first_problem = NULL;
    g_array_sort(plan->sections, compare_sections);
    EACH_VALUE (Pending, section, plan->sections) {
        const char *root = request->evidence ? request->evidence : request->course->root;
        GError **problem = first_problem ? NULL : &first_problem;
        g_autoptr(Result) result = store_get_result(store, section->run, section->lesson, problem);
        bool appended = false;
        if (result && place_section(request, result) &&
            store_load_outputs(store, result, problem) && !result_lacks_output(result) &&
            files_make_folder(root, problem) && transcript_append(root, result, &appended, problem))
            merge->sections += appended;
    }
    if (first_problem)
        g_propagate_prefixed_error(error, first_problem,
                                   "the bundles were imported, but a transcript was not written "
                                   "(import again to add it): ");
    return !first_problem;
}

static bool add_move(Store *store, const Cell *was, const Cell *cell, Merge *merge,
                     GError **error) {
    BaselineMove move = {0};
    if (!store_holding_decision(store, cell->lesson_id, cell->model, &move.to, error))
        return false;
    move.from = g_strdup(was->baseline_run);
    g_ptr_array_add(merge->moves, g_memdup2(&move, sizeof move));
    return true;
}

static char *cell_key(const Cell *cell) {
    return g_strconcat(cell->lesson_id, " ", cell->model, NULL);
}

static bool find_moves(Store *store, const GPtrArray *before, Merge *merge, GError **error) {
    g_autoptr(GPtrArray) after = store_cells(store, NULL, error);
    if (!after)
        return false;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Cell, cell, before)
        g_hash_table_insert(known, cell_key(cell), cell);
    EACH (const Cell, cell, after) {
        g_autofree char *key = cell_key(cell);
        const Cell *was = g_hash_table_lookup(known, key);
        if (!was || !was->baseline_run)
            merge->first_baselines += cell->baseline_run != NULL;
        else if (cell->baseline_run && !g_str_equal(was->baseline_run, cell->baseline_run) &&
                 !add_move(store, was, cell, merge, error))
            return false;
    }
    return true;
}

static bool import_all(Store *store, Plan *plan, Merge *merge, GError **error) {
    for (const char *const *path = plan->request->bundles; *path; path++)
        if (!bundle_import(store, *path, &merge->added, plan_section, plan, error))
            return false;
    merge->homeless_results = plan->homeless;
    return true;
}

bool merge_bundles(Store *store, const MergeRequest *request, Merge **done, GError **error) {
    g_auto(Plan)
        plan = {request, g_array_new(FALSE, FALSE, sizeof(Pending)), g_string_chunk_new(4096), 0};
    g_autoptr(Merge) merge = g_new0(Merge, 1);
    merge->moves = g_ptr_array_new_with_free_func(move_free);
    *done = NULL;
    if (!store_begin(store, error))
        return false;
    g_autoptr(GPtrArray) before = store_cells(store, NULL, error);
    if (!before || !import_all(store, &plan, merge, error) || !store_commit(store, error)) {
        store_rollback(store);
        return false;
    }
    bool follows = request->checkout && !process_interrupt();
    if ((follows && !checkout_refresh(request->checkout, error)) ||
        !find_moves(store, before, merge, error))
        return false;
    *done = g_steal_pointer(&merge);
    return append_sections(store, &plan, *done, error) &&
           (!request->course || request->evidence || checkout_save(request->checkout, error));
}
