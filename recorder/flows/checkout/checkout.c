#include "flows/checkout/checkout.h"

#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/state.h"
#include "store/baseline_json.h"
#include "store/checkout_view.h"

void checkout_free(Checkout *checkout) {
    store_set_source_finder(checkout->store, NULL, NULL);
    g_hash_table_unref(checkout->counting);
    g_hash_table_unref(checkout->bound);
    g_clear_pointer(&checkout->found, g_ptr_array_unref);
    survey_clear(&checkout->survey);
    g_free(checkout->since);
    g_free(checkout);
}

static bool lacks(Store *store, const Decision *decision, bool *lacking, GError **error) {
    bool has = true;
    bool answered = !decision || store_has_decision(store, decision, &has, error);
    *lacking |= !has;
    return answered;
}

/* The entry of the file's log that holds, given what the store knows to be undone or retracted, and
 * without `dropped`, which may be NULL. */
static bool find_fallback(Store *store, const BaselineFile *file, const Decision *dropped,
                          const Decision **fallback, GError **error) {
    g_autoptr(GPtrArray) unfiled =
        store_unfiled_decisions(store, file->lesson_id, file->model, error);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    if (!unfiled)
        return false;
    EACH (Decision, entry, file->log)
        if (entry != decisions_find(file->log, dropped) && !decisions_undoing(unfiled, entry) &&
            !store_is_retracted(store, entry->run))
            g_ptr_array_add(left, entry);
    *fallback = decisions_holder(left);
    return true;
}

/* A file's record, or with `earlier` that of the version in which this entry of its log held. */
typedef struct {
    const FoundFile *found;
    const Decision *earlier;
} Need;

static bool find_needs(const Checkout *checkout, GArray *needs, GError **error) {
    Store *store = checkout->store;
    EACH (const FoundFile, found, checkout->found) {
        const GPtrArray *log = found->file->log;
        const Decision *fallback = NULL;
        bool lacks_record = false, lacks_earlier = false;
        if (!lacks(store, decisions_holder(log), &lacks_record, error) ||
            !lacks(store, decisions_retiming(log), &lacks_record, error) ||
            !find_fallback(store, found->file, NULL, &fallback, error) ||
            (fallback != decisions_holder(log) && !lacks(store, fallback, &lacks_earlier, error)))
            return false;
        if (lacks_record)
            g_array_append_vals(needs, &(Need){found, NULL}, 1);
        if (lacks_earlier && checkout->in_git)
            g_array_append_vals(needs, &(Need){found, fallback}, 1);
    }
    return true;
}

static bool import_needs(Checkout *checkout, const GArray *needs, GError **error) {
    Store *store = checkout->store;
    EACH_VALUE (const Need, need, needs) {
        const FoundFile *found = need->found;
        if (need->earlier ? !past_import(checkout, found, need->earlier, error)
                          : !baseline_file_import(store, found->path, found->file, error))
            return false;
        if (found->home && found->home->recipe &&
            !store_fill_omissions(store, found->home->recipe->files, error))
            return false;
    }
    return true;
}

static bool begin_adding(Store *store, GError **error) {
    return (!store_is_read_only(store) || store_go_private(store, error)) &&
           store_begin(store, error);
}

static bool meet_needs(Checkout *checkout, const GArray *needs, GError **error) {
    Store *store = checkout->store;
    if (!needs->len)
        return true;
    if (!begin_adding(store, error))
        return false;
    if (import_needs(checkout, needs, error))
        return store_commit(store, error);
    store_rollback(store);
    return false;
}

static bool follow_files(Checkout *checkout, GError **error) {
    g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(Need));
    if (!found_scan(checkout, error) || !store_begin_reading(checkout->store, error))
        return false;
    bool known = find_needs(checkout, needs, error);
    store_rollback(checkout->store);
    return known && meet_needs(checkout, needs, error) && choose_view(checkout, error);
}

static bool add_retractions(Store *store, const GPtrArray *retractions, GError **error) {
    if (!begin_adding(store, error))
        return false;
    EACH (const Retraction, retraction, retractions)
        if (!store_add_retraction(store, retraction, NULL, error)) {
            store_rollback(store);
            return false;
        }
    return store_commit(store, error);
}

/* A retraction makes earlier runs count again, and those may be retracted too. */
bool checkout_refresh(Checkout *checkout, GError **error) {
    while (follow_files(checkout, error)) {
        if (!checkout_is_shared(checkout))
            return true;
        g_autoptr(GPtrArray) noted = retractions_noted(checkout, error);
        if (!noted || !noted->len)
            return noted;
        if (!add_retractions(checkout->store, noted, error))
            return false;
    }
    return false;
}

/* What a later `commit` has gained was not deleted here. A shallow clone may know no fork. */
static char *fork_point(const char *root, const char *commit) {
    char *fork = git_line(root, GIT("merge-base", commit, "HEAD"));
    return fork ? fork : g_strdup(commit);
}

Checkout *checkout_open(const Course *course, Store *store, GPtrArray *lessons, const char *since,
                        GError **error) {
    g_autoptr(Checkout) checkout = g_new(Checkout, 1);
    *checkout = (Checkout){.course = course,
                           .store = store,
                           .in_git = git_tracks(course->root),
                           .since = since ? fork_point(course->root, since) : NULL,
                           .opened = g_get_real_time(),
                           .survey = {.lessons = lessons ? g_ptr_array_ref(lessons) : NULL},
                           .counting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .bound = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    Course whole = *course;
    whole.scope = NULL;
    /* The record stays readable beside a broken lesson.json. */
    if (!lessons)
        course_survey(&whole, NULL, &checkout->survey, NULL);
    store_set_source_finder(store, past_find_source, checkout);
    return checkout_refresh(checkout, error) ? g_steal_pointer(&checkout) : NULL;
}

bool checkout_has_files(const Course *course, Store *store) {
    g_auto(GStrv) paths = git_list(
        course->root, GIT("ls-files", "-z", store ? "-co" : "-c", "--", BASELINE_FILES), NULL);
    bool has = *paths && !store;
    for (char **path = paths; !has && *path; path++) {
        g_autoptr(BaselineFile) file = NULL;
        if (found_read(course->root, *path, &file, NULL) && file)
            store_has_decision(store, decisions_holder(file->log), &has, NULL);
    }
    return has;
}

bool checkout_is_in_git(const Checkout *checkout) {
    return checkout && checkout->in_git;
}

bool checkout_is_shared(const Checkout *checkout) {
    return checkout && (checkout->in_git || checkout->found->len);
}

bool checkout_lacks_history(const Checkout *checkout) {
    return checkout_is_in_git(checkout) && git_is_shallow(checkout->course->root) &&
           !git_succeeds(checkout->course->root,
                         GIT("rev-parse", "--verify", "-q", DELETIONS_SINCE));
}

const Lesson *checkout_lesson(const Checkout *checkout, const char *lesson_id) {
    return checkout ? g_hash_table_lookup(checkout->bound, lesson_id) : NULL;
}

const BaselineFile *checkout_file(const Checkout *checkout, const char *lesson_id,
                                  const char *model) {
    const FoundFile *found = checkout ? found_for(checkout, lesson_id, model) : NULL;
    return found ? found->file : NULL;
}

bool checkout_survey(const Checkout *checkout, const Course *course, Survey *survey,
                     GError **error) {
    if (!checkout || course->scope || !checkout->survey.leftovers)
        return course_survey(course, NULL, survey, error);
    *survey = (Survey){g_ptr_array_ref(checkout->survey.lessons),
                       g_ptr_array_ref(checkout->survey.leftovers), checkout->survey.coverage};
    return true;
}

bool checkout_recall(Checkout *checkout, const Decision *dropped, GError **error) {
    const FoundFile *found =
        checkout ? found_for(checkout, dropped->lesson_id, dropped->model) : NULL;
    const Decision *fallback = NULL;
    bool lacking = false;
    if (!found)
        return true;
    if (!find_fallback(checkout->store, found->file, dropped, &fallback, error) ||
        !lacks(checkout->store, fallback, &lacking, error))
        return false;
    if (!lacking)
        return true;
    lacking = false;
    if (!past_import(checkout, found, fallback, error) ||
        !lacks(checkout->store, fallback, &lacking, error))
        return false;
    return !lacking ||
           fail_input(
               error,
               "the earlier baseline of %s on %s (run %s) is neither in the database nor in git's history; %s",
               found->file->lesson, model_label(dropped->model), fallback->run,
               past_advice(checkout));
}
