#include "lesson/coverage.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/program.h"

static const char other_languages[] = "hip cl cuf f90 metal mojo jl rs";

static bool is_code(const Node *file) {
    return *file->name != '.' && (node_is_source(file) || node_has_extension(file, "py ipynb") ||
                                  node_has_extension(file, other_languages));
}

static bool is_shell_script(const Node *file) {
    return *file->name != '.' && node_has_extension(file, "sh bash");
}

static bool is_spare(const Discovery *discovery, GHashTable *used, Node *file) {
    return node_is_unit(file) && node_has_extension(file, "cu") &&
           !g_hash_table_contains(used, file) && !discovery_exclusion(discovery, file) &&
           !node_scan(file)->has_main && source_has_device_code(file);
}

static Program *program_of(Node *unit) {
    Program *program = program_new(true);
    program_add_unit(program, unit);
    return program;
}

static bool extends_python(Node *unit) {
    static GRegex *bindings;
    g_autoptr(Program) program = program_of(unit);
    return program_external_header(
        program, text_regex(&bindings, "^(torch|ATen|c10|pybind11|nanobind)/|^Python\\.h"));
}

GPtrArray *coverage_spare_kernels(const Discovery *discovery, GHashTable *used) {
    GPtrArray *spare = g_ptr_array_new();
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    EACH (Node, file, discovery_files(discovery)) {
        if (!is_spare(discovery, used, file) || extends_python(file))
            continue;
        g_ptr_array_add(spare, file);
        g_autoptr(Program) program = program_of(file);
        EACH (Node, source, program->sources)
            if (source != file)
                g_hash_table_add(included, source);
    }
    for (guint i = spare->len; i-- > 0;)
        if (g_hash_table_contains(included, spare->pdata[i]))
            g_ptr_array_remove_index(spare, i);
    return spare;
}

static const char *why_unused(Node *file) {
    if (is_shell_script(file))
        return "a shell script that no lesson runs";
    if (node_has_extension(file, other_languages))
        return "in a language that gpurec does not build";
    if (!node_is_source(file))
        return "no lesson runs or imports it";
    if (!node_is_unit(file))
        return "a header that no lesson includes";
    if (node_scan(file)->has_main)
        return "a program that the lesson.json above it does not build";
    return extends_python(file) ? "part of a Python extension that no lesson builds"
                                : "no main, and no program uses it";
}

static void leftover_free(gpointer data) {
    Leftover *leftover = data;
    g_free(leftover->path);
    g_free(leftover->reason);
    g_free(leftover);
}

static bool is_chosen(const Discovery *discovery, const Node *node, const Course *course,
                      char **only) {
    g_autofree char *path = discovery_path(discovery, node);
    return course_covers(course, only, path);
}

GPtrArray *coverage_leftovers(const Discovery *discovery, const Usage *usage, const Course *course,
                              char **only) {
    GPtrArray *leftovers = g_ptr_array_new_with_free_func(leftover_free);
    EACH (Node, node, discovery_files(discovery)) {
        const char *reason = discovery_exclusion(discovery, node);
        if (!(reason || is_code(node) || is_shell_script(node)) ||
            g_hash_table_contains(usage->used, node) ||
            g_hash_table_contains(usage->compiled, node) ||
            !is_chosen(discovery, node, course, only))
            continue;
        Leftover *leftover = g_new(Leftover, 1);
        *leftover = (Leftover){discovery_path(discovery, node),
                               g_strdup(reason ? reason : why_unused(node))};
        g_ptr_array_add(leftovers, leftover);
    }
    return leftovers;
}

typedef enum { REACH_NONE, REACH_COMPILED, REACH_RUN } Reach;

static void note_reach(GHashTable *folders, Node *folder, Reach reach) {
    Reach known = GPOINTER_TO_UINT(g_hash_table_lookup(folders, folder));
    g_hash_table_insert(folders, folder, GUINT_TO_POINTER(MAX(known, reach)));
}

Coverage coverage_count(const Discovery *discovery, const Usage *usage, const Course *course) {
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
    EACH (Node, file, discovery_files(discovery)) {
        Reach reach = g_hash_table_contains(usage->used, file)       ? REACH_RUN
                      : g_hash_table_contains(usage->compiled, file) ? REACH_COMPILED
                                                                     : REACH_NONE;
        bool runs = reach && (is_shell_script(file) || g_str_equal(file->name, "lesson.json"));
        if (!file->folder && (runs || is_code(file)) && is_chosen(discovery, file, course, NULL))
            note_reach(folders, file->parent, reach);
    }
    Coverage coverage = {.folders = g_hash_table_size(folders)};
    g_autoptr(GList) reaches = g_hash_table_get_values(folders);
    for (const GList *reach = reaches; reach; reach = reach->next) {
        coverage.covered += GPOINTER_TO_UINT(reach->data) != REACH_NONE;
        coverage.only_compiled += GPOINTER_TO_UINT(reach->data) == REACH_COMPILED;
    }
    return coverage;
}
