#include "lesson/interpreter.h"

#include "lesson/tree.h"

/* `path` is an interpreter, an environment's folder, or NULL. Links are not followed, since a
 * virtual environment is known by the link's place. */
static char *interpreter_at(const char *path) {
    if (!path || !*path)
        return NULL;
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, "bin", "python3", NULL)
                                : g_strdup(path);
    return g_file_test(file, G_FILE_TEST_IS_EXECUTABLE) ? g_canonicalize_filename(file, NULL)
                                                        : NULL;
}

static char *interpreter_of_checkout(const Course *course) {
    static const char *const names[] = {".venv", "venv"};
    g_autoptr(Tree) tree = tree_new(course->root);
    const Node *above = tree_repository(tree)->parent;
    for (Node *folder = tree_root(tree); folder != above; folder = folder->parent) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const Node *environment = node_find(folder, names[i]);
            char *found = interpreter_at(environment ? environment->path : NULL);
            if (found)
                return found;
        }
    }
    return NULL;
}

char *course_interpreter(const Course *course, GError **error) {
    const char *setting = json_string_value(json_object_get(course->settings, "python"));
    if (setting) {
        g_autofree char *path = g_canonicalize_filename(setting, course->root);
        char *found = interpreter_at(path);
        if (!found && !(found = g_find_program_in_path(setting)))
            fail_input(error,
                       "gpurec.json: \"python\" must name an interpreter or an environment's "
                       "folder, and \"%s\" is neither",
                       setting);
        return found;
    }
    char *found = interpreter_at(g_getenv("VIRTUAL_ENV"));
    found = found ? found : interpreter_of_checkout(course);
    found = found ? found : interpreter_at(g_getenv("CONDA_PREFIX"));
    return found ? found : g_find_program_in_path("python3");
}
