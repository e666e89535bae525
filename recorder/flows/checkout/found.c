/* Finding and reading a checkout's baseline files. */
#include "base/each.h"
#include "base/files.h"
#include "base/git.h"
#include "flows/checkout/state.h"
#include "store/baseline_json.h"

#include <string.h>
#include <sys/stat.h>

char *cell_name(const char *lesson_id, const char *model) {
    return g_strconcat(lesson_id, " ", model, NULL);
}

char *found_path(const char *evidence, const char *model) {
    g_autofree char *name = baseline_file_name(model);
    return g_build_filename(evidence, name, NULL);
}

bool found_is_removed(const FoundFile *found) {
    return g_str_has_prefix(found->path, REMOVED_LESSONS "/");
}

FoundFile *found_for(const Checkout *checkout, const char *lesson_id, const char *model) {
    g_autofree char *name = cell_name(lesson_id, model);
    return g_hash_table_lookup(checkout->counting, name);
}

bool found_read(const char *root, const char *path, BaselineFile **file, GError **error) {
    g_autofree char *whole = g_build_filename(root, path, NULL);
    struct stat entry;
    if (stat(whole, &entry) != 0 || !S_ISREG(entry.st_mode))
        return true;
    if (entry.st_size > BASELINE_MIB_LIMIT << 20)
        return fail_input(error, "%s is over %d MiB, the limit for a baseline file", path,
                          BASELINE_MIB_LIMIT);
    g_autoptr(GBytes) text = files_read(whole, error);
    return text && baseline_file_parse(path, text, file, error);
}

GPtrArray *found_in_folder(const char *root, const char *folder) {
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)baseline_file_free);
    g_autofree char *whole = g_build_filename(root, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        BaselineFile *file = NULL;
        if (is_baseline_file_name(name) && found_read(whole, name, &file, NULL) && file)
            g_ptr_array_add(files, file);
    }
    return files;
}

static void found_free(void *data) {
    FoundFile *found = data;
    g_free(found->path);
    baseline_file_free(found->file);
    g_free(found);
}

typedef struct {
    Checkout *checkout;
    GHashTable *homes; /* an evidence folder, and its Lesson */
    GHashTable *paths; /* those that were read */
} Scan;

static const Lesson *home_of(const Scan *scan, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_hash_table_lookup(scan->homes, folder);
}

/* Takes `file`. */
static void add_found(Scan *scan, const char *path, BaselineFile *file, bool deleted) {
    FoundFile found = {g_strdup(path), file, home_of(scan, path), deleted};
    g_ptr_array_add(scan->checkout->found, g_memdup2(&found, sizeof found));
}

static bool read_path(Scan *scan, const char *path, GError **error) {
    BaselineFile *file = NULL;
    if (g_hash_table_add(scan->paths, g_strdup(path)) &&
        !found_read(scan->checkout->course->root, path, &file, error))
        return false;
    if (file)
        add_found(scan, path, file, false);
    return true;
}

static bool read_folder(Scan *scan, const char *folder, GError **error) {
    g_autofree char *whole = g_build_filename(scan->checkout->course->root, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    bool has_subfolders = g_str_equal(folder, REMOVED_LESSONS);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!has_subfolders && !is_baseline_file_name(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!(has_subfolders ? read_folder : read_path)(scan, path, error))
            return false;
    }
    return true;
}

/* A folder with a gpurec.json of its own is another course. */
static bool is_of_this_course(const Course *course, const char *path) {
    g_autofree char *folder = g_build_filename(course->root, path, NULL);
    g_autofree char *lessons = g_build_filename(course->folder, "/", NULL);
    if (!g_str_has_prefix(folder, lessons))
        return g_str_has_prefix(path, REMOVED_LESSONS "/");
    for (char *slash; (slash = strrchr(folder, '/')) > folder + strlen(course->root);) {
        *slash = '\0';
        g_autofree char *settings = g_build_filename(folder, "gpurec.json", NULL);
        if (g_file_test(settings, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

static bool is_superseded(const Scan *scan, const BaselineFile *deleted, bool has_home) {
    EACH (const FoundFile, found, scan->checkout->found)
        if (g_str_equal(found->file->lesson_id, deleted->lesson_id) &&
            (g_str_equal(found->file->model, deleted->model) || (found->home && !has_home)))
            return true;
    return false;
}

/* `before` is a commit that still has the file. Only a lesson's last deletion counts, and
 * `last_deletions` has that commit for each id. */
static void read_deleted(Scan *scan, const char *before, const char *path,
                         GHashTable *last_deletions) {
    const Course *course = scan->checkout->course;
    g_autoptr(GBytes) text =
        is_of_this_course(course, path) ? git_file(course->root, before, path) : NULL;
    g_autoptr(BaselineFile) file = NULL;
    if (!text || !baseline_file_parse(path, text, &file, NULL) || !file)
        return;
    if (!g_hash_table_contains(last_deletions, file->lesson_id))
        g_hash_table_insert(last_deletions, g_strdup(file->lesson_id), g_strdup(before));
    if (g_str_equal(g_hash_table_lookup(last_deletions, file->lesson_id), before) &&
        !g_str_has_prefix(path, REMOVED_LESSONS "/") &&
        !is_superseded(scan, file, home_of(scan, path)))
        add_found(scan, path, g_steal_pointer(&file), true);
}

/* A lesson that is deleted takes its files along, and must be missed all the same. Where the lesson
 * stays, a committed deletion is a decision. One that is not committed yet is none, and neither is
 * one in the commits that are being checked. */
static void read_deletions(Scan *scan) {
    const char *root = scan->checkout->course->root, *since = scan->checkout->since;
    g_autoptr(GHashTable) last_deletions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
#define DELETED_FILES                                                                              \
    "-z", "-M", "--relative", "--name-only", "--diff-filter=D", "--", BASELINE_FILES
    g_auto(GStrv) pending = git_list(root, GIT("diff", "HEAD", DELETED_FILES), NULL);
    g_auto(GStrv) proposed = since ? git_list(root, GIT("diff", since, DELETED_FILES), NULL) : NULL;
    g_auto(GStrv) log = git_list(root,
                                 GIT("log", "--format=/%H^", "--ignore-missing", "HEAD", "--not",
                                     DELETIONS_SINCE, DELETED_FILES),
                                 NULL);
#undef DELETED_FILES
    for (char **path = pending; *path; path++)
        read_deleted(scan, "HEAD", *path, last_deletions);
    for (char **path = proposed; path && *path; path++)
        read_deleted(scan, since, *path, last_deletions);
    const char *before = NULL;
    for (char **record = log; *record; record++)
        if (**record == '/')
            before = *record + 1;
        else if (before && !home_of(scan, *record))
            read_deleted(scan, before, *record, last_deletions);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(FoundFile *const *)a)->path, (*(FoundFile *const *)b)->path);
}

bool found_scan(Checkout *checkout, GError **error) {
    g_hash_table_remove_all(checkout->counting);
    g_clear_pointer(&checkout->found, g_ptr_array_unref);
    checkout->found = g_ptr_array_new_with_free_func(found_free);
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Scan scan = {checkout, homes, paths};
    if (checkout->survey.lessons)
        EACH (Lesson, lesson, checkout->survey.lessons) {
            g_hash_table_insert(homes, lesson->evidence, lesson);
            if (!read_folder(&scan, lesson->evidence, error))
                return false;
        }
    if (!read_folder(&scan, REMOVED_LESSONS, error))
        return false;
    g_auto(GStrv) tracked =
        checkout->in_git
            ? git_list(checkout->course->root, GIT("ls-files", "-z", "--", BASELINE_FILES), NULL)
            : NULL;
    for (char **path = tracked; path && *path; path++)
        if (!g_hash_table_contains(paths, *path) && is_of_this_course(checkout->course, *path) &&
            !read_path(&scan, *path, error))
            return false;
    if (checkout->in_git && checkout->survey.lessons)
        read_deletions(&scan);
    g_ptr_array_sort(checkout->found, compare_paths);
    return true;
}

/* 0 for a file that came along with a copy of its folder. */
static int rank_of(const Checkout *checkout, const FoundFile *found) {
    const Lesson *owner = g_hash_table_lookup(checkout->bound, found->file->lesson_id);
    if (found->home && found->home != owner)
        return 0;
    return found->deleted ? 1 : found->home ? 4 : found_is_removed(found) ? 3 : 2;
}

void found_choose(Checkout *checkout) {
    g_hash_table_remove_all(checkout->counting);
    EACH (FoundFile, found, checkout->found) {
        const BaselineFile *file = found->file;
        const FoundFile *rival = found_for(checkout, file->lesson_id, file->model);
        if (rank_of(checkout, found) > (rival ? rank_of(checkout, rival) : 0))
            g_hash_table_insert(checkout->counting, cell_name(file->lesson_id, file->model), found);
    }
}
