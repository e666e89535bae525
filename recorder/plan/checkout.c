#include "plan/checkout.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/commands.h"
#include "plan/paths.h"

#include <string.h>

enum { MOST_FOLDERS = 1000 };

Node *checkout_start_of(const Plan *plan, const char *path) {
    Node *own = plan->site.folder;
    path += g_str_has_prefix(path, "./") ? 2 : 0;
    g_autofree char *first = g_strndup(path, strcspn(path, "/"));
    const Node *namesake = node_find(own, first);
    if (!*first || *first == '.' || !strpbrk(path, "./") ||
        (namesake && (namesake->folder || !strchr(path, '/'))))
        return NULL;
    /* Only the roots count, where people stand, unless the path leads back into the lesson. */
    const Node *repository = tree_repository(own->tree);
    for (Node *below = own; below != repository; below = below->parent) {
        Node *start = node_find(below->parent, first);
        bool root = below->parent == repository || below->parent == tree_root(own->tree);
        if (start == below || (root && start && start->folder == !!strchr(path, '/')))
            return start;
    }
    return NULL;
}

char *checkout_own_name(const Plan *plan, char *path) {
    Node *start = checkout_start_of(plan, path);
    g_autofree char *way = g_path_get_dirname(path);
    char *slash = strrchr(path, '/');
    return slash && node_find(start ? start->parent : plan->site.folder, way) == plan->site.folder
               ? slash + 1
               : path;
}

GPtrArray *checkout_named_paths(const Plan *plan) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    EACH (Node, source, plan->program->sources)
        EACH (char, literal, node_scan(source)->strings)
            g_ptr_array_add(paths, g_strdup(literal));
    if (plan->modules)
        EACH (Node, module, plan->modules->files)
            EACH (char, literal, node_python(module)->strings)
                g_ptr_array_add(paths, g_strdup(literal));
    for (char **word = plan->run; word && *word; word++)
        g_ptr_array_add(paths, g_strdup(*word));
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    EACH (char, word, words) {
        g_auto(GStrv) parts = g_strsplit(word, "\"", 3);
        if (g_str_has_prefix(word, "-D") && parts[1])
            g_ptr_array_add(paths, g_strdup(parts[1]));
    }
    return paths;
}

GPtrArray *checkout_paths_from_above(const Plan *plan) {
    GPtrArray *paths = checkout_named_paths(plan);
    for (guint i = paths->len; i-- > 0;)
        if (!checkout_start_of(plan, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

void checkout_move_program_aside(Plan *plan) {
    const json_t *settings = plan->lesson->settings->document;
    /* A run command in lesson.json is taken as it is. */
    if (!plan->site.main || plan->cmake || !plan->run || !g_str_has_prefix(*plan->run, "./") ||
        json_object_get(settings, "run"))
        return;
    g_autoptr(GPtrArray) paths = checkout_paths_from_above(plan);
    EACH (char, path, paths) {
        const Node *start = checkout_start_of(plan, path);
        char *name = (char *)start->name;
        if (!start->folder || !g_str_equal(name, *plan->run + 2))
            continue;
        g_free(*plan->run);
        *plan->run = g_strconcat("./", name, ".out", NULL);
        g_ptr_array_add(plan->build, g_strdupv((char *[]){"mv", name, *plan->run, NULL}));
        return;
    }
}

const Node *checkout_top(const Plan *plan) {
    const Node *top = tree_root(plan->site.folder->tree);
    g_autoptr(GPtrArray) reached = g_ptr_array_copy(plan->inputs, NULL, NULL);
    g_autoptr(GPtrArray) paths = checkout_paths_from_above(plan);
    EACH (char, path, paths)
        if (node_is_within(plan->site.folder, checkout_start_of(plan, path)))
            g_ptr_array_add(reached, checkout_start_of(plan, path));
    EACH (char, path, plan->made)
        g_ptr_array_add(reached, tree_nearest(top->tree, path));
    EACH (Node, node, reached)
        while (!node_is_within(node, top))
            top = top->parent;
    return top;
}

typedef struct {
    const Plan *plan;
    const Node *top;
    Recipe *recipe;
    bool makes_folders;
    GPtrArray *folders; /* char * */
} Furnishing;

/* Takes `path`. */
static void add_folder(Furnishing *furnishing, char *path) {
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    bool wanted = !g_str_equal(path, ".") && g_utf8_validate(path, -1, NULL) &&
                  furnishing->folders->len < MOST_FOLDERS &&
                  !g_ptr_array_find_with_equal_func(furnishing->folders, path, g_str_equal, NULL);
    EACH (const SourceFile, file, furnishing->recipe->files)
        wanted = wanted && !g_str_has_prefix(file->path, inside);
    if (wanted)
        g_ptr_array_add(furnishing->folders, path);
    else
        g_free(path);
}

/* A folder that the lesson makes itself is there only after a run by hand, and must not be in its
 * way. One with a placeholder such as .gitkeep is in every checkout. */
static void add_existing(Furnishing *furnishing, Node *folder) {
    bool kept = !furnishing->makes_folders;
    EACH (Node, child, node_children(folder))
        kept |= *child->name == '.';
    if (kept)
        add_folder(furnishing, paths_from(furnishing->plan, folder, furnishing->top));
}

static void add_subfolders(Furnishing *furnishing, Node *parent) {
    EACH (Node, folder, node_children(parent)) {
        if (!folder->folder || node_find(folder, "lesson.json"))
            continue;
        bool other_lesson = false;
        EACH (Node, file, node_children(folder))
            other_lesson |=
                node_is_unit(file) && !g_ptr_array_find(furnishing->plan->site.files, file, NULL);
        if (other_lesson)
            continue;
        add_existing(furnishing, folder);
        add_subfolders(furnishing, folder);
    }
}

static bool makes_folders(const Plan *plan) {
    static GRegex *call;
    text_regex(&call, "(?i)mkdir|makedirs|create_director");
    g_autofree char *build = commands_text(plan->build);
    g_autofree char *run = text_command((const char *const *)plan->run);
    bool makes = g_regex_match(call, build, 0, NULL) || g_regex_match(call, run, 0, NULL);
    EACH (Node, file, plan->inputs)
        if (node_is_source(file) || node_has_extension(file, "py") ||
            (node_is_script(file) && !plan->by_make))
            makes = makes || g_regex_match(call, node_text(file), 0, NULL);
    return makes;
}

/* A link to nothing would be in the way of a program that makes that file or folder itself. */
static void add_link(const Furnishing *furnishing, const Node *start) {
    const Plan *plan = furnishing->plan;
    g_autofree char *target = paths_from(plan, start, furnishing->top);
    g_autofree char *inside = g_strconcat(target, "/", NULL);
    bool there = node_is_within(plan->site.folder, start);
    EACH (Node, input, plan->inputs)
        there |= node_is_within(input, start);
    EACH (char, folder, furnishing->folders)
        there |= g_str_equal(folder, target) || g_str_has_prefix(folder, inside);
    EACH (const Link, link, furnishing->recipe->links)
        there &= !g_str_equal(link->name, start->name);
    if (!there || !g_utf8_validate(target, -1, NULL))
        return;
    recipe_add_link(furnishing->recipe, start->name, target);
    reasons_add(plan->lesson->reasons, "%s can be reached as if it ran in the folder that holds it",
                start->name);
}

void checkout_furnish(const Plan *plan, const Node *top, Recipe *recipe) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    Furnishing furnishing = {plan, top, recipe, makes_folders(plan), folders};
    EACH (char, path, plan->made) {
        g_autofree char *folder = g_path_get_dirname(path);
        add_folder(&furnishing, paths_from_any(plan, folder, top));
    }
    add_subfolders(&furnishing, plan->site.folder);

    g_autoptr(GPtrArray) paths = checkout_named_paths(plan);
    EACH (char, path, paths) {
        /* The folder that a path such as "../results/a.txt" leads into. */
        Node *start = checkout_start_of(plan, path);
        g_autofree char *way =
            start || g_str_has_prefix(path, "../") ? g_path_get_dirname(path) : NULL;
        Node *folder = way ? node_find(start ? start->parent : plan->site.folder, way) : NULL;
        if (folder && folder->folder && node_is_within(folder, top))
            add_existing(&furnishing, folder);
        if (start && node_is_within(start, top))
            add_link(&furnishing, start);
    }
    if (folders->len) {
        g_ptr_array_add(folders, NULL);
        recipe->folders = (GStrv)g_ptr_array_steal(folders, NULL);
    }
}
