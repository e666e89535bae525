/* What git's history says of baseline files, and of the sources that they name. */
#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/state.h"
#include "lesson/header.h"
#include "store/baseline_json.h"
#include "store/checkout_view.h"

#include <string.h>

#define MOST_VERSIONS "-200"

static void add_paths(GHashTable *table, Past past, const char *root, const char *const *arguments,
                      const GPtrArray *paths) {
    g_auto(GStrv) names = git_list(root, arguments, paths);
    for (char **name = names; *name; name++)
        g_hash_table_insert(table, g_strdup(*name), GINT_TO_POINTER(past));
}

GHashTable *past_of_paths(const char *root, const GPtrArray *paths) {
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!paths->len)
        return table;
#define NAMES                                                                                      \
    "log", "-z", "--format=", "--name-only", "--relative", "--no-renames", "--full-history"
    /* A shallow clone can't tell another branch from its own past. */
    if (!git_is_shallow(root))
        add_paths(table, PAST_OTHER_BRANCH, root, GIT(NAMES, "--all", "--reflog", "--not", "HEAD"),
                  paths);
    add_paths(table, PAST_THIS_BRANCH, root, GIT(NAMES, "HEAD"), paths);
#undef NAMES
    return table;
}

bool past_has_decision(const char *root, const Decision *decision) {
    g_autofree char *text = g_strdup_printf("-S\"order\": %" G_GINT64_FORMAT, decision->order);
    g_autofree char *since = g_strdup_printf(
        "--max-age=%" G_GINT64_FORMAT, MAX(decision->at - G_TIME_SPAN_DAY, 0) / G_USEC_PER_SEC);
    g_autofree char *commit =
        git_line(root, GIT("log", "-1", "--format=%H", "--all", "--full-history", since, text, "--",
                           BASELINE_FILES));
    return commit;
}

/* The blobs that a path has had, newest first. The records of --raw read ":MODE MODE OLD NEW M". */
static GStrv versions_of(const char *root, const char *path, const char *reach) {
    enum { NEW_BLOB = 3 };
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)path);
    g_auto(GStrv) records = git_list(root,
                                     GIT("log", MOST_VERSIONS, "--format=", "--raw", "--no-abbrev",
                                         "-m", "--full-history", reach),
                                     paths);
    g_autoptr(GStrvBuilder) blobs = g_strv_builder_new();
    for (char **record = records; *record; record++) {
        g_auto(GStrv) words = g_strsplit(*record, " ", NEW_BLOB + 2);
        if (g_strv_length(words) > NEW_BLOB)
            g_strv_builder_add(blobs, words[NEW_BLOB]);
    }
    return g_strv_builder_end(blobs);
}

static bool import_from(Checkout *checkout, const char *path, const Decision *wanted, bool *done,
                        GError **error) {
    const char *root = checkout->course->root;
    g_auto(GStrv) blobs = versions_of(root, path, "--follow");
    for (char **blob = blobs; *blob && !*done; blob++) {
        g_autoptr(GBytes) text = git_bytes(root, GIT("cat-file", "blob", *blob));
        g_autoptr(BaselineFile) file = NULL;
        if (!text || !baseline_file_parse(path, text, &file, NULL) || !file ||
            !g_str_equal(file->lesson_id, wanted->lesson_id) ||
            !g_str_equal(file->model, wanted->model) ||
            decisions_find(file->log, wanted) != decisions_holder(file->log))
            continue;
        *done = true;
        if (!baseline_file_import(checkout->store, path, file, error))
            return false;
    }
    return true;
}

/* Git can't follow a file that was moved and rewritten at once, so every path of its name is tried.
 */
bool past_import(Checkout *checkout, const FoundFile *found, const Decision *wanted,
                 GError **error) {
    bool done = false;
    if (!import_from(checkout, found->path, wanted, &done, error))
        return false;
    g_autofree char *text = g_strconcat("-S", wanted->lesson_id, NULL);
    g_auto(GStrv) paths = done ? NULL
                               : git_list(checkout->course->root,
                                          GIT("log", "-z", "--format=", "--name-only", "--relative",
                                              "--no-renames", text, "--", BASELINE_FILES),
                                          NULL);
    for (char **path = paths; path && *path && !done; path++)
        if (!import_from(checkout, *path, wanted, &done, error))
            return false;
    return true;
}

static GBytes *if_hash_is(GBytes *content, const char *hash) {
    g_autofree char *own = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    return g_str_equal(own, hash) ? g_bytes_ref(content) : NULL;
}

/* A recipe has a file as it is, or with plain line ends, or without its stamps too. */
static GBytes *as_in_recipe(GBytes *content, const char *hash) {
    g_autoptr(GBytes) plain = text_normalized(content);
    g_autoptr(Header) header = header_read(content);
    GBytes *forms[] = {content, plain, header->canonical}, *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(forms); i++)
        found = if_hash_is(forms[i], hash);
    return found;
}

static GBytes *find_in_checkout(const Checkout *checkout, const char *hash) {
    if (checkout->survey.lessons)
        EACH (const Lesson, lesson, checkout->survey.lessons)
            for (guint i = 0; lesson->recipe && i < lesson->recipe->files->len; i++) {
                const SourceFile *file = lesson->recipe->files->pdata[i];
                if (g_str_equal(file->hash, hash))
                    return g_bytes_ref(file->content);
            }
    return NULL;
}

const char *past_advice(const Checkout *checkout) {
    return git_is_shallow(checkout->course->root)
               ? "fetch the whole history, or import a bundle that has it"
               : "import a bundle that has it, from the machine that recorded it";
}

GBytes *past_find_source(const SourceFile *file, void *data, GError **error) {
    const Checkout *checkout = data;
    const char *root = checkout->course->root;
    GBytes *found = find_in_checkout(checkout, file->hash);
    g_auto(GStrv) blobs =
        found || !checkout->in_git ? NULL : versions_of(root, file->path, "--all");
    for (char **blob = blobs; !found && blob && *blob; blob++) {
        g_autoptr(GBytes) content = git_bytes(root, GIT("cat-file", "blob", *blob));
        found = content ? as_in_recipe(content, file->hash) : NULL;
    }
    if (!found && error)
        fail_input(
            error,
            "the baseline's version of %s is neither in the database nor in git's history; %s",
            file->path, past_advice(checkout));
    return found;
}
