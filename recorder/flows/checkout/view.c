/* Which of the store's decisions and cells are this checkout's. The store may have seen any number
 * of branches, and of commits that were reverted since. */
#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/state.h"
#include "store/checkout_view.h"

enum { MOST_SOURCES_ASKED = 16 };

typedef struct {
    Checkout *checkout;
    GHashTable *pasts;     /* from past_of_paths */
    GHashTable *committed; /* the order of a decision, and whether past_has_decision */
} View;

static Past past_of(const View *view, const char *path) {
    return GPOINTER_TO_INT(g_hash_table_lookup(view->pasts, path));
}

/* One command accepts many lessons under one order, so git is asked once for them all. */
static bool was_committed(const View *view, const Decision *decision) {
    void *answer = NULL;
    if (!view->checkout->in_git || decision->at >= view->checkout->opened)
        return false;
    if (!g_hash_table_lookup_extended(view->committed, &decision->order, NULL, &answer)) {
        answer = GINT_TO_POINTER(past_has_decision(view->checkout->course->root, decision));
        g_hash_table_insert(view->committed, g_memdup2(&decision->order, sizeof decision->order),
                            answer);
    }
    return answer;
}

static bool would_displace(const Decision *decision, const Decision *holder) {
    if (decision->kind == DECISION_ADOPT)
        return holder->kind == DECISION_ADOPT && decision->order < holder->order;
    return holder->kind == DECISION_ADOPT || decision->order > holder->order;
}

/* A bundle may bring a decision that git has too, on another branch or reverted. Git has the say.
 */
static bool follow_file(const View *view, const BaselineFile *file, GError **error) {
    Store *store = view->checkout->store;
    g_autoptr(GPtrArray) unfiled =
        store_unfiled_decisions(store, file->lesson_id, file->model, error);
    g_autoptr(GPtrArray) kept = g_ptr_array_new(), dropped = g_ptr_array_new();
    if (!unfiled)
        return false;
    EACH (Decision, entry, file->log)
        g_ptr_array_add(decisions_undoing(file->log, entry) ? dropped : kept, entry);
    EACH (Decision, decision, unfiled)
        if (!decisions_find(file->log, decision) &&
            would_displace(decision, decisions_holder(file->log)) && was_committed(view, decision))
            g_ptr_array_add(dropped, decision);
    return view_set_aside(store, file->lesson_id, file->model, kept, dropped, error);
}

/* A run's commit says nothing of files that were untracked then. Those that git has never had, such
 * as large inputs, are the same on every branch. */
static bool has_sources(const char *root, const char *commit, const Recipe *recipe) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    EACH (const SourceFile, file, recipe->files)
        g_ptr_array_add(paths, file->path);
    g_auto(GStrv) tracked =
        git_list(root, GIT("ls-tree", "-r", "-z", "--name-only", commit), paths);
    for (guint i = paths->len; i-- > 0;)
        if (g_strv_contains((const char *const *)tracked, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    g_autoptr(GHashTable) known = past_of_paths(root, paths);
    return !g_hash_table_size(known);
}

/* Whether the result is of sources that this branch has, or has had. */
static bool is_of_this_branch(const Checkout *checkout, const Lesson *lesson,
                              const Result *result) {
    const char *commit = result->run->commit;
    if (result->recipe && lesson->recipe &&
        g_str_equal(result->recipe->identity, lesson->recipe->identity))
        return true;
    return commit && g_ascii_isxdigit(*commit) &&
           git_succeeds(checkout->course->root,
                        GIT("merge-base", "--is-ancestor", commit, "HEAD")) &&
           (!result->recipe || has_sources(checkout->course->root, commit, result->recipe));
}

/* A model that was known only through its files, or from elsewhere, goes when they do. */
static bool hide_if_dropped(Store *store, const Cell *cell, GError **error) {
    g_autoptr(Decision) holder = NULL;
    if (!store_holding_decision(store, cell->lesson_id, cell->model, &holder, error))
        return false;
    g_autoptr(Result) latest =
        holder ? NULL : store_get_result(store, cell->latest_run, cell->lesson_id, NULL);
    bool dropped = latest &&
                   (latest->baseline_run || g_str_equal(cell->latest_run, cell->baseline_run)) &&
                   !store_recorded_here(store, latest->run);
    return !dropped || view_hide_cell(store, cell->lesson_id, cell->model, error);
}

/* The lesson is there, and its file is not. If no commit has ever had one, the database stands in.
 */
static bool follow_absent_file(const View *view, const Cell *cell, const Lesson *lesson,
                               GError **error) {
    Store *store = view->checkout->store;
    g_autofree char *path = found_path(lesson->evidence, cell->model);
    Past past = past_of(view, path);
    if (past == PAST_NONE)
        return true;
    g_autoptr(GPtrArray) decisions = store_decisions(store, cell->lesson_id, cell->model, error);
    g_autoptr(GPtrArray) kept = g_ptr_array_new(), dropped = g_ptr_array_new();
    if (!decisions)
        return false;
    EACH (Decision, decision, decisions) {
        g_autoptr(Result) result =
            past == PAST_OTHER_BRANCH && decision->kind == DECISION_ADOPT
                ? store_get_result(store, decision->run, cell->lesson_id, NULL)
                : NULL;
        if (result && is_of_this_branch(view->checkout, lesson, result))
            g_ptr_array_add(kept, decision);
        else if (was_committed(view, decision))
            g_ptr_array_add(dropped, decision);
    }
    return view_set_aside(store, cell->lesson_id, cell->model, kept, dropped, error) &&
           hide_if_dropped(store, cell, error);
}

/* For a lesson that is not in the checkout: its baseline file's path, and then some of its
 * sources'. */
static GPtrArray *paths_of(Store *store, const Cell *cell) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Result) result = store_get_result(store, cell->baseline_run, cell->lesson_id, NULL);
    if (!result || !result->recipe || !result->transcript)
        return paths;
    g_autofree char *evidence = g_path_get_dirname(result->transcript),
                    *own = g_strconcat(result->recipe->folder, "/", NULL);
    g_ptr_array_add(paths, found_path(evidence, cell->model));
    EACH (const SourceFile, file, result->recipe->files)
        if (paths->len <= MOST_SOURCES_ASKED &&
            (g_str_has_prefix(file->path, own) || g_str_equal(own, "./")))
            g_ptr_array_add(paths, g_strdup(file->path));
    return paths;
}

/* A lesson that only another branch has ever had is not missing here. */
static bool is_of_another_branch(const View *view, const Cell *cell) {
    g_autoptr(GPtrArray) paths = paths_of(view->checkout->store, cell);
    if (!paths->len || past_of(view, paths->pdata[0]) == PAST_THIS_BRANCH)
        return false;
    bool remembered = store_is_branch_lesson(view->checkout->store, cell->lesson_id);
    for (guint i = 1; i < paths->len; i++) {
        Past past = past_of(view, paths->pdata[i]);
        if (past == PAST_OTHER_BRANCH || (past == PAST_NONE && remembered))
            return true;
    }
    return false;
}

static bool is_gone(const Checkout *checkout, const Cell *cell) {
    return checkout->survey.lessons && !g_hash_table_contains(checkout->bound, cell->lesson_id);
}

static bool may_be_of_another_branch(const Checkout *checkout, const Cell *cell) {
    const FoundFile *found = found_for(checkout, cell->lesson_id, cell->model);
    return checkout->in_git && cell->baseline_run && is_gone(checkout, cell) &&
           !(found && (found->deleted || found_is_removed(found)));
}

/* The lesson whose cell has a baseline and no file, or NULL. */
static const Lesson *lesson_without_file(const Checkout *checkout, const Cell *cell) {
    bool lacks = checkout->in_git && cell->baseline_run &&
                 !found_for(checkout, cell->lesson_id, cell->model);
    return lacks ? g_hash_table_lookup(checkout->bound, cell->lesson_id) : NULL;
}

static GHashTable *ask_git(const Checkout *checkout, const GPtrArray *cells) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    EACH (const Cell, cell, cells) {
        const Lesson *lesson = lesson_without_file(checkout, cell);
        if (lesson)
            g_ptr_array_add(paths, found_path(lesson->evidence, cell->model));
        else if (may_be_of_another_branch(checkout, cell))
            g_ptr_array_extend_and_steal(paths, paths_of(checkout->store, cell));
    }
    return past_of_paths(checkout->course->root, paths);
}

/* Hides other branches' lessons, and looks for the rest of those that are gone under a new name. */
static bool follow_gone_lessons(const View *view, const GPtrArray *cells, GError **error) {
    Checkout *checkout = view->checkout;
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    EACH (Cell, cell, cells)
        if (may_be_of_another_branch(checkout, cell) && is_of_another_branch(view, cell)) {
            if (!view_hide_cell(checkout->store, cell->lesson_id, cell->model, error) ||
                (!store_is_read_only(checkout->store) &&
                 !store_add_branch_lesson(checkout->store, cell->lesson_id, error)))
                return false;
        } else if (checkout->in_git && cell->baseline_run && is_gone(checkout, cell)) {
            g_ptr_array_add(gone, cell);
        }
    if (gone->len)
        bind_by_likeness(checkout, gone);
    return true;
}

static bool name_lessons(const Checkout *checkout, const GPtrArray *cells, GError **error) {
    if (!checkout->survey.lessons)
        return true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, checkout->bound);
    for (void *id, *lesson; g_hash_table_iter_next(&each, &id, &lesson);)
        if (!view_name_lesson(checkout->store, id, ((Lesson *)lesson)->name, error))
            return false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Lesson, lesson, checkout->survey.lessons)
        g_hash_table_add(names, lesson->name);
    EACH (const Cell, cell, cells) {
        bool is_taken = is_gone(checkout, cell) && g_hash_table_contains(names, cell->lesson);
        g_autofree char *name = is_taken ? g_strconcat(cell->lesson, REMOVED_MARK, NULL) : NULL;
        if (name && !view_name_lesson(checkout->store, cell->lesson_id, name, error))
            return false;
    }
    return true;
}

static bool fill_view(Checkout *checkout, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(checkout->store, NULL, error);
    if (!cells)
        return false;
    bind_lessons(checkout, cells);
    found_choose(checkout);
    g_autoptr(GHashTable) pasts = ask_git(checkout, cells);
    g_autoptr(GHashTable) committed =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    View view = {checkout, pasts, committed};
    EACH (const Cell, cell, cells) {
        const FoundFile *found = found_for(checkout, cell->lesson_id, cell->model);
        const Lesson *lesson = lesson_without_file(checkout, cell);
        if (found ? !follow_file(&view, found->file, error)
                  : lesson && !follow_absent_file(&view, cell, lesson, error))
            return false;
    }
    return follow_gone_lessons(&view, cells, error) && name_lessons(checkout, cells, error);
}

bool choose_view(Checkout *checkout, GError **error) {
    if (view_begin(checkout->store, checkout->in_git || checkout->found->len, error) &&
        fill_view(checkout, error))
        return view_end(checkout->store, error);
    store_rollback(checkout->store);
    return false;
}
