#include "base/each.h"
#include "drift/drift.h"

enum { MOST_FILES_NAMED = 3, SHORT_HASH = 12 };

static void cause_free(void *data) {
    Cause *cause = data;
    g_free(cause->from);
    g_free(cause->to);
    g_free(cause->summary);
    g_free(cause);
}

/* Takes `summary`; where it is NULL, the cause reads "the WHAT went from ... to ...". */
static void add_cause(GPtrArray *causes, const char *what, const char *from, const char *to,
                      char *summary) {
    Cause *cause = g_new(Cause, 1);
    *cause =
        (Cause){what, g_strdup(from), g_strdup(to),
                summary ? summary : g_strdup_printf("the %s went from %s to %s", what, from, to),
                g_str_equal(what, "flags")};
    g_ptr_array_add(causes, cause);
}

static void add_if_changed(GPtrArray *causes, const char *what, const char *from, const char *to) {
    if (from && to && !g_str_equal(from, to))
        add_cause(causes, what, from, to, NULL);
}

/* From the lesson's folder where the file lies in it. */
static const char *short_path(const Recipe *recipe, const SourceFile *file) {
    size_t length = strlen(recipe->folder);
    bool inside = g_str_has_prefix(file->path, recipe->folder) && file->path[length] == '/';
    return inside ? file->path + length + 1 : file->path;
}

/* Of a path from short_path: whether it lies outside the lesson's folder. */
static bool is_shared(const Recipe *recipe, const char *path) {
    EACH (const SourceFile, file, recipe->files)
        if (file->path == path)
            return !g_str_equal(recipe->folder, ".");
    return false;
}

static void add_source_cause(GPtrArray *causes, const Recipe *before, const Recipe *after) {
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    /* Another way to build takes other files along, which is no edit. */
    bool same_way = !before->cmake == !after->cmake && before->by_make == after->by_make;
    EACH (const SourceFile, file, before->files)
        g_hash_table_insert(hashes, (void *)short_path(before, file), file->hash);
    EACH (const SourceFile, file, after->files) {
        const char *path = short_path(after, file);
        const char *hash = g_hash_table_lookup(hashes, path);
        if (g_strcmp0(hash, file->hash) &&
            (same_way || (hash && !g_str_has_suffix(path, "CMakeLists.txt"))))
            g_ptr_array_add(changed, (void *)path);
        g_hash_table_remove(hashes, path);
    }
    EACH (const SourceFile, file, before->files)
        if (same_way && g_hash_table_contains(hashes, short_path(before, file)))
            g_ptr_array_add(changed, (void *)short_path(before, file));
    if (!changed->len)
        return;
    GString *summary = g_string_new(NULL);
    for (guint i = 0; i < MIN(changed->len, MOST_FILES_NAMED); i++)
        g_string_append_printf(summary, "%s%s", i ? ", " : "", (char *)changed->pdata[i]);
    if (changed->len > MOST_FILES_NAMED)
        g_string_append_printf(summary, " and %u more", changed->len - MOST_FILES_NAMED);
    g_autofree char *from = g_strndup(before->identity, SHORT_HASH);
    g_autofree char *to = g_strndup(after->identity, SHORT_HASH);
    add_cause(causes, "source", from, to,
              g_string_free(g_string_append(summary, " changed"), FALSE));
    Cause *cause = causes->pdata[causes->len - 1];
    EACH (const char, path, changed)
        cause->own |= !is_shared(before, path) && !is_shared(after, path);
}

static char *all_commands(const Result *result) {
    g_autofree char *build =
        commands_text(result->build ? result->build->commands : result->recipe->build);
    g_autofree char *run = result->recipe->run ? recipe_run_text(result->recipe) : NULL;
    return g_strconcat(build, *build && run ? " && " : "", run, NULL);
}

static void add_package_causes(GPtrArray *causes, const Result *before, const Result *after) {
    for (char **to = after->packages; to && *to; to++) {
        const char *from = result_other_version(before, *to);
        int name = (int)strcspn(*to, " ");
        if (from)
            add_cause(
                causes, "package", from, *to,
                g_strdup_printf("%.*s went from%s to%s", name, from, from + name, *to + name));
    }
}

GPtrArray *drift_causes(const Result *before, const Result *after) {
    GPtrArray *causes = g_ptr_array_new_with_free_func(cause_free);
    const Environment *then = &before->run->environment, *now = &after->run->environment;
    if (before->recipe && after->recipe) {
        add_source_cause(causes, before->recipe, after->recipe);
        g_autofree char *from = all_commands(before), *to = all_commands(after);
        if (!g_str_equal(from, to) && !before->build == !after->build)
            add_cause(causes, "flags", from, to,
                      g_strdup_printf("the commands went from `%s` to `%s`", from, to));
    }
    add_package_causes(causes, before, after);
    add_if_changed(causes, "toolkit", then->toolkit, now->toolkit);
    add_if_changed(causes, "host compiler", then->host_compiler, now->host_compiler);
    if (!json_equal(then->variables, now->variables)) {
        g_autofree char *from = json_dumps(then->variables, JSON_SORT_KEYS);
        g_autofree char *to = json_dumps(now->variables, JSON_SORT_KEYS);
        add_if_changed(causes, "variables", from, to);
    }
    add_if_changed(causes, "driver", then->driver, now->driver);
    add_if_changed(causes, "GPU model", then->model, now->model);
    if (!g_strcmp0(then->model, now->model))
        add_if_changed(causes, "card", then->card, now->card);
    add_if_changed(causes, "system", then->os, now->os);
    return causes;
}
