#include "flows/record/bisect.h"

#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/snapshot.h"
#include "flows/record/rerun.h"
#include "flows/standing.h"
#include "render/findings.h"
#include "render/progress.h"

#include <string.h>

/* What makes a commit bad: the gravest way in which the bad end differs from the good one. */
typedef struct {
    bool known;
    Status status; /* a failure, or else: */
    Kind kind;
    Size size;
} Symptom;

typedef struct {
    Device *device;
    Store *store;
    const BisectRequest *request;
    Bisection *found;
    GPtrArray *untracked; /* char *: the lesson's files that git lacks, such as large inputs */
    GPtrArray *paths; /* char *: the files that the lesson has had in any commit that was tried */
    GHashTable *earlier; /* a revision (model/heads.h), and the Tried that first had it */
    Trial *good;
    Symptom symptom;
} Search;

static void search_clear(Search *search) {
    g_clear_pointer(&search->found, bisection_free);
    g_ptr_array_unref(search->untracked);
    g_ptr_array_unref(search->paths);
    g_hash_table_unref(search->earlier);
    g_clear_pointer(&search->good, trial_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void tried_free(void *data) {
    Tried *tried = data;
    g_free(tried->commit);
    g_free(tried->subject);
    g_free(tried->reason);
    g_free(tried);
}

void bisection_free(Bisection *bisection) {
    g_ptr_array_unref(bisection->tried);
    g_ptr_array_unref(bisection->unknown);
    g_free(bisection);
}

static void add_path(GPtrArray *paths, const char *path) {
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

static void add_paths(GPtrArray *paths, const Lesson *lesson) {
    g_autofree char *settings = g_build_filename(lesson->folder, "lesson.json", NULL);
    add_path(paths, settings);
    for (guint i = 0; lesson->recipe && i < lesson->recipe->files->len; i++)
        add_path(paths, ((SourceFile *)lesson->recipe->files->pdata[i])->path);
}

static bool is_about_values(Kind kind) {
    return kind == KIND_OUTPUT || kind == KIND_RESULT || kind == KIND_FILE;
}

/* Times come before launches and builds, which often change on the way to a slowdown. */
static int gravity(const Finding *finding) {
    if (is_about_values(finding->kind))
        return finding->size == SIZE_ROUNDING ? 3 : finding->size == SIZE_LARGE ? 6 : 5;
    return finding->kind == KIND_STATUS   ? 7
           : finding->kind == KIND_TIMING ? 4
           : finding->kind == KIND_LAUNCH ? 2
                                          : 1;
}

static void learn_symptom(Symptom *symptom, const Result *result) {
    const Finding *gravest = NULL;
    EACH (const Finding, finding, result->findings)
        if (finding->level == LEVEL_DRIFT && (!gravest || gravity(finding) > gravity(gravest)))
            gravest = finding;
    if (gravest)
        *symptom = (Symptom){true, result->status, gravest->kind, gravest->size};
}

static const Finding *find_symptom(const Symptom *symptom, const Result *result) {
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings) {
        bool alike = finding->kind == symptom->kind ||
                     (is_about_values(finding->kind) && is_about_values(symptom->kind));
        bool smaller = finding->size == SIZE_ROUNDING && symptom->size != SIZE_ROUNDING;
        if (finding->level == LEVEL_DRIFT && alike && !smaller)
            return finding;
    }
    return NULL;
}

static void weigh(const Search *search, const Result *result, Tried *tried) {
    const Symptom *symptom = &search->symptom;
    bool ran = result->samples->len, like_good = result->status == search->good->result->status;
    bool comparable =
        like_good ||
        (symptom->kind == KIND_STATUS &&
         (result->status == symptom->status || (ran && symptom->status != STATUS_BUILD_FAILED)));
    const Finding *finding = symptom->known && comparable ? find_symptom(symptom, result) : NULL;
    if (finding) {
        tried->judgement = COMMIT_BAD;
        tried->reason = finding_text(finding);
    } else if (!comparable && symptom->status != STATUS_BUILD_FAILED) {
        tried->judgement = COMMIT_SKIPPED;
        tried->reason =
            g_strdup_printf("%s%s%s", status_names[result->status], result->reason ? ": " : "",
                            result->reason ? result->reason : "");
    }
}

static bool run_lesson(Search *search, const Lesson *lesson, Tried *tried, GError **error) {
    const char *model = search->device->run->environment.model;
    g_autoptr(Recipe) recipe = lesson_recipe_for(lesson, model);
    g_autofree char *title = g_strdup_printf("commit %.12s", tried->commit);
    g_autoptr(Trial) trial =
        rerun_recipe(search->device, title, recipe, lesson_rules_for(lesson, model), NULL,
                     search->good ? search->good->result : NULL, error);
    if (!trial)
        return false;
    if (!search->good) {
        search->good = g_steal_pointer(&trial);
        return true;
    }
    if (!rerun_judge(search->device, search->store, search->good->result, &search->good->product,
                     trial, error))
        return false;
    if (!search->symptom.known)
        learn_symptom(&search->symptom, trial->result);
    weigh(search, trial->result, tried);
    return true;
}

static bool is_own_source(const Lesson *lesson, const char *path) {
    if (lesson->main_source)
        return g_str_equal(path, lesson->main_source);
    g_autofree char *folder = g_path_get_dirname(path);
    return g_str_equal(folder, lesson->folder) && !g_str_has_suffix(path, "lesson.json");
}

static const Lesson *owner_of(const Snapshot *snapshot, const char *path) {
    EACH (const Lesson, lesson, snapshot->lessons)
        if (is_own_source(lesson, path))
            return lesson;
    return NULL;
}

/* Before its first baseline file a lesson has no id, so git is asked where its sources were. */
static const char *former_name(const BisectRequest *request, const Snapshot *snapshot,
                               const char *commit) {
    enum { MOST_ASKED = 4 };
    const Lesson *lesson = request->lesson;
    for (guint i = 0, asked = 0; lesson->recipe && i < lesson->recipe->files->len; i++) {
        const char *path = ((SourceFile *)lesson->recipe->files->pdata[i])->path;
        g_autofree char *former = is_own_source(lesson, path) && asked++ < MOST_ASKED
                                      ? git_former_path(request->course->root, commit, path)
                                      : NULL;
        const Lesson *owner =
            former && !g_str_equal(former, path) ? owner_of(snapshot, former) : NULL;
        if (owner)
            return owner->name;
    }
    return lesson->name;
}

/* A commit in which the lesson is as in one that was tried is not run again. */
static const Tried *try_commit(Search *search, const char *commit, GError **error) {
    const BisectRequest *request = search->request;
    g_autoptr(Snapshot) snapshot = snapshot_take(request->course, commit, search->untracked, error);
    if (!snapshot)
        return NULL;
    const Lesson *lesson = snapshot_lesson(snapshot, request->lesson_id, request->lesson->name);
    if (!lesson)
        lesson =
            snapshot_lesson(snapshot, request->lesson_id, former_name(request, snapshot, commit));
    Tried *tried = g_new(Tried, 1);
    *tried = (Tried){g_strdup(commit),
                     git_line(request->course->root, GIT("log", "-1", "--format=%s", commit)),
                     COMMIT_GOOD, NULL};
    g_ptr_array_add(search->found->tried, tried);
    g_autofree char *revision =
        lesson && lesson->recipe ? lesson_revision(lesson, search->device->run->environment.model)
                                 : NULL;
    const Tried *twin = revision ? g_hash_table_lookup(search->earlier, revision) : NULL;
    if (lesson)
        add_paths(search->paths, lesson);
    if (!revision || twin) {
        tried->judgement = twin ? twin->judgement : COMMIT_SKIPPED;
        tried->reason = g_strdup(twin     ? twin->reason
                                 : lesson ? lesson->problem
                                          : "it has no such lesson");
    } else if (run_lesson(search, lesson, tried, error)) {
        g_hash_table_insert(search->earlier, g_steal_pointer(&revision), tried);
    } else {
        return NULL;
    }
    progress_clear();
    return tried;
}

static bool try_ends(Search *search, GError **error) {
    const BisectRequest *request = search->request;
    const char *name = request->lesson->name;
    const Tried *good = try_commit(search, request->good, error);
    if (!good)
        return false;
    const Result *result = search->good ? search->good->result : NULL;
    if (!result || (result->status != STATUS_PASSED && result->status != STATUS_BUILT))
        return fail_input(
            error, "%s is not good at %.12s on this machine (%s); name another commit with --good",
            name, request->good,
            !result          ? good->reason
            : result->reason ? result->reason
                             : status_names[result->status]);
    request->announce(good);
    const Tried *bad = search->found->first = try_commit(search, request->bad, error);
    if (!bad)
        return false;
    if (bad->judgement == COMMIT_SKIPPED)
        return fail_input(error, "%s can't be tried at %.12s: %s", name, request->bad, bad->reason);
    if (bad->judgement == COMMIT_GOOD)
        return fail_input(
            error,
            "%s does the same at %.12s as at %.12s on this machine, so no commit is to blame. Commit any edit first; `gpurec why` tests the toolkit and the machine",
            name, request->bad, request->good);
    request->announce(bad);
    return true;
}

/* The commits that may still be the first bad one, the most telling first. With `paths`, only those
 * that touch them. */
static GStrv list_suspects(const Search *search, const GPtrArray *paths) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "rev-list", "--bisect-all", search->found->first->commit,
                            "--not", NULL);
    EACH (const Tried, tried, search->found->tried)
        if (tried->judgement == COMMIT_GOOD)
            g_strv_builder_add(words, tried->commit);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    GStrv commits = git_list(search->request->course->root, (const char *const *)arguments, paths);
    for (char **commit = commits; *commit; commit++)
        *strchrnul(*commit, ' ') = '\0';
    return commits;
}

static const Tried *find_tried(const Bisection *found, const char *commit) {
    EACH (const Tried, tried, found->tried)
        if (g_str_equal(tried->commit, commit))
            return tried;
    return NULL;
}

static bool narrow(Search *search, const GPtrArray *paths, GError **error) {
    Bisection *found = search->found;
    for (;;) {
        g_auto(GStrv) suspects = list_suspects(search, paths);
        char **next = suspects;
        g_ptr_array_set_size(found->unknown, 0);
        for (const Tried *known; *next && (known = find_tried(found, *next)); next++)
            if (known->judgement == COMMIT_SKIPPED)
                g_ptr_array_add(found->unknown, (void *)known);
        if (!*next)
            return !process_interrupt() || fail_machine(error, "interrupted");
        const Tried *tried = try_commit(search, *next, error);
        if (!tried)
            return false;
        search->request->announce(tried);
        if (tried->judgement == COMMIT_BAD)
            found->first = tried;
    }
}

/* The lesson may have had other files in between. Then the commit before the culprit is bad too. */
static bool check_parent(Search *search, bool *confirmed, GError **error) {
    g_autofree char *spelled = g_strconcat(search->found->first->commit, "^", NULL);
    g_autofree char *parent = git_commit(search->request->course->root, spelled, NULL);
    *confirmed = !parent || find_tried(search->found, parent);
    const Tried *tried = *confirmed ? NULL : try_commit(search, parent, error);
    if (!tried)
        return *confirmed;
    *confirmed = tried->judgement != COMMIT_BAD;
    if (*confirmed)
        g_ptr_array_remove_index(search->found->tried, search->found->tried->len - 1);
    else
        search->found->first = tried;
    return true;
}

static GPtrArray *list_untracked(const Course *course, const Lesson *lesson) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; lesson->recipe && i < lesson->recipe->files->len; i++)
        g_ptr_array_add(paths, g_strdup(((SourceFile *)lesson->recipe->files->pdata[i])->path));
    g_auto(GStrv) tracked = git_list(course->root, GIT("ls-files", "-z"), paths);
    for (guint i = paths->len; i-- > 0;)
        if (g_strv_contains((const char *const *)tracked, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

Bisection *bisect(Device *device, Store *store, const BisectRequest *request, GError **error) {
    g_auto(Search)
        search = {.device = device,
                  .store = store,
                  .request = request,
                  .found = g_new(Bisection, 1),
                  .untracked = list_untracked(request->course, request->lesson),
                  .paths = g_ptr_array_new_with_free_func(g_free),
                  .earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    *search.found =
        (Bisection){g_ptr_array_new_with_free_func(tried_free), NULL, g_ptr_array_new()};
    add_path(search.paths, "gpurec.json");
    bool confirmed = false;
    bool done = try_ends(&search, error) && search.found->first &&
                narrow(&search, search.paths, error) && check_parent(&search, &confirmed, error) &&
                (confirmed || narrow(&search, NULL, error));
    progress_clear();
    return done ? g_steal_pointer(&search.found) : NULL;
}
