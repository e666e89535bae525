#include "lesson/discover.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/entries.h"
#include "lesson/folder.h"
#include "lesson/link.h"
#include "lesson/runs.h"

#include <stdlib.h>
#include <string.h>

struct Discovery {
    const Course *course;
    char **only;
    Tree *tree;
    Node *top, *scope;      /* the lessons folder, and the folder that is searched */
    Node *asked;            /* searched even if it holds other people's code */
    GPtrArray *lessons;     /* Lesson */
    GHashTable *sites;      /* a Lesson, and its Site */
    GPtrArray *files;       /* Node: every file in scope, and the folders that were passed over */
    GHashTable *settings;   /* a folder, and its lesson.json */
    GHashTable *exclusions; /* a Node, and why it is no lesson */
};

/* Whose a folder is. Below a stated run command, only a program with a main is a lesson. Below the
 * other owners, only a lesson.json starts one. */
typedef enum { OWNER_NONE, OWNER_RUN_ABOVE, OWNER_LESSON_ABOVE, OWNER_THIRD_PARTY } Owner;

static void site_free(gpointer data) {
    Site *site = data;
    g_ptr_array_unref(site->files);
    g_ptr_array_unref(site->mains);
    g_free(site);
}

/* Takes the lesson. */
static void keep_lesson(Discovery *discovery, Lesson *lesson, Site site) {
    if (!course_covers(discovery->course, discovery->only, lesson->name)) {
        lesson_free(lesson);
        return;
    }
    g_ptr_array_ref(site.files);
    g_ptr_array_ref(site.mains);
    g_hash_table_insert(discovery->sites, lesson, g_memdup2(&site, sizeof site));
    g_ptr_array_add(discovery->lessons, lesson);
}

static void add_lesson(Discovery *discovery, const Folder *here, Node *main, Node *entry,
                       bool alone) {
    g_autoptr(GPtrArray) mains = g_ptr_array_copy(here->mains, NULL, NULL);
    if (entry)
        g_ptr_array_extend(mains, here->entries, NULL, NULL);
    const Site site = {.folder = here->node,
                       .main = main,
                       .entry = entry,
                       .files = here->files,
                       .mains = mains,
                       .alone = alone};
    g_autoptr(GPtrArray) lessons = folder_lessons(here, &site);
    EACH (Lesson, lesson, lessons)
        keep_lesson(discovery, lesson, site);
}

static void exclude(Discovery *discovery, Node *node, const char *reason) {
    g_hash_table_insert(discovery->exclusions, node, (char *)reason);
    if (node->folder)
        g_ptr_array_add(discovery->files, node);
}

/* C and C++ programs count where they use CUDA, or may call into a .cu file beside them. */
static bool is_cuda_program(Discovery *discovery, const Folder *here, Node *unit) {
    static GRegex *hip;
    if (node_header(unit)->build && strstr(node_header(unit)->build, "nvcc"))
        return node_scan(unit)->has_main || node_header(unit)->run;
    if (node_has_extension(unit, "cu"))
        return node_scan(unit)->has_main || unit->unreadable;
    if (!node_scan(unit)->has_main)
        return false;
    g_autoptr(Program) program = program_new(true);
    program_add_unit(program, unit);
    program_link(program, here->files);
    const Include *amd_header =
        program_external_header(program, text_regex(&hip, "^(hip|rocblas)/"));
    bool for_amd = amd_header && !amd_header->conditional;
    exclude(discovery, unit, for_amd ? "a HIP program" : "a program that does not use CUDA");
    return !for_amd && program_uses_cuda(program);
}

/* The src/ of a folder that is laid out as one small project, or NULL. */
static Node *project_sources(Node *folder) {
    Node *sources = node_find(folder, "src");
    if (!sources || !sources->folder)
        return NULL;
    EACH (Node, file, node_children(folder))
        if (node_is_unit(file))
            return NULL;
    int mains = 0;
    EACH (Node, file, node_children(sources)) {
        if (file->folder || word_listed("lesson.json Makefile makefile", file->name) ||
            (node_is_unit(file) && node_header(file)->build))
            return NULL;
        mains += node_is_unit(file) && node_scan(file)->has_main;
    }
    return mains == 1 ? sources : NULL;
}

/* Whether `main` is one part of the program of another source's Build line. */
static bool is_built_by_another(const Folder *here, Node *main) {
    if (node_header(main)->build && node_scan(main)->has_main)
        return false;
    EACH (Node, other, here->mains) {
        const char *line = other != main ? node_header(other)->build : NULL;
        g_autoptr(GPtrArray) words = split_words(line ? line : "");
        if (g_ptr_array_find_with_equal_func(words, main->name, g_str_equal, NULL))
            return true;
    }
    return false;
}

static void find_mains(Discovery *discovery, Folder *here) {
    Node *sources = project_sources(here->node);
    EACH (Node, file, node_children(sources ? sources : here->node))
        if (node_is_unit(file) && is_cuda_program(discovery, here, file))
            g_ptr_array_add(here->mains, file);
    for (guint i = here->mains->len; i-- > 0;)
        if (is_built_by_another(here, here->mains->pdata[i]))
            g_ptr_array_remove_index(here->mains, i);
}

/* The one that a written build compiles, where the folder has several. */
static Node *main_of_build(const Folder *here) {
    g_autofree char *build = json_dumps(json_object_get(here->settings, "build"), 0);
    Node *first = NULL;
    EACH (Node, file, here->files) {
        if (!node_is_unit(file) || !node_scan(file)->has_main)
            continue;
        if (strstr(build, file->name) || run_names(here->settings, file))
            return file;
        first = first ? first : file;
    }
    return first;
}

static bool states_command(const json_t *settings) {
    g_autoptr(GPtrArray) commands = runs_commands(settings);
    return commands->len;
}

static bool is_in_run_command(const Folder *here, const Node *file) {
    g_autoptr(GPtrArray) commands = runs_commands(here->settings);
    EACH (char *, command, commands)
        for (char **word = command; *word; word++)
            if (node_find(here->node, *word) == file)
                return true;
    return false;
}

static void find_entries(Discovery *discovery, Folder *here) {
    const Node *sources = project_sources(here->node);
    EACH (Node, file, here->files) {
        if ((file->parent != here->node && file->parent != sources) ||
            g_ptr_array_find(here->mains, file, NULL) || is_in_run_command(here, file))
            continue;
        const char *reason = NULL;
        if (file_is_entry(file, here->files, &reason))
            g_ptr_array_add(here->entries, file);
        else if (reason)
            exclude(discovery, file, reason);
    }
}

/* Returns whether a lesson takes the folder's files, which an entry leaves to the lesson above. */
static bool add_lessons(Discovery *discovery, Folder *here, Owner owner) {
    if (json_object_get(here->settings, "build")) {
        add_lesson(discovery, here, main_of_build(here), NULL, true);
        return true;
    }
    find_mains(discovery, here);
    bool script = !here->mains->len && states_command(here->settings);
    if (!script && owner == OWNER_NONE)
        find_entries(discovery, here);
    EACH (Node, main, here->mains)
        add_lesson(discovery, here, main, NULL, here->mains->len == 1);
    EACH (Node, entry, here->entries)
        add_lesson(discovery, here, node_is_unit(entry) ? entry : NULL, entry,
                   !here->mains->len && here->entries->len == 1);
    if (script)
        add_lesson(discovery, here, NULL, NULL, true);
    else if (here->settings && !here->mains->len && !here->entries->len)
        exclude(discovery, here->node, "its lesson.json has no \"run\", and there is no program");
    return script || here->mains->len;
}

static bool holds_others_code(Discovery *discovery, Node *folder) {
    g_autofree char *target = folder->link ? realpath(folder->path, NULL) : NULL;
    g_autofree char *inside = g_build_filename(discovery->top->path, "/", NULL);
    if (target && g_str_has_prefix(target, inside))
        return true;
    if (node_is_within(discovery->asked, folder) ||
        !word_listed("third_party third-party 3rdparty external vendor", folder->name))
        return false;
    exclude(discovery, folder, "other people's code");
    return true;
}

static Owner owner_of(Discovery *discovery, Node *folder, Owner outer,
                      const json_t *outer_settings) {
    if (outer == OWNER_THIRD_PARTY || holds_others_code(discovery, folder))
        return OWNER_THIRD_PARTY;
    if (json_object_get(outer_settings, "build") ||
        (g_str_equal(folder->name, "src") && project_sources(folder->parent)))
        return OWNER_LESSON_ABOVE;
    return states_command(outer_settings) ? MAX(outer, OWNER_RUN_ABOVE) : outer;
}

/* Adds the lessons in and below `folder`, and to `unowned` the files that are none of theirs. */
static bool visit(Discovery *discovery, Node *folder, Owner owner, GPtrArray *unowned,
                  GError **error) {
    bool in_scope = node_is_within(folder, discovery->scope);
    const Node *file = node_find_file(folder, "lesson.json");
    g_autoptr(json_t) settings = file ? settings_read(SETTINGS_LESSON, file->path, error) : NULL;
    if (file && !settings)
        return false;
    if (file && !folder->behind_link)
        owner = OWNER_NONE;

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    EACH (Node, child, node_children(folder)) {
        if (!child->folder) {
            g_ptr_array_add(files, child);
            if (in_scope && owner != OWNER_THIRD_PARTY)
                g_ptr_array_add(discovery->files, child);
        } else if (in_scope || node_is_within(discovery->scope, child)) {
            if (!visit(discovery, child, owner_of(discovery, child, owner, settings), files, error))
                return false;
        }
    }
    if (folder->unreadable)
        exclude(discovery, folder, folder->unreadable);
    g_autoptr(GPtrArray) mains = g_ptr_array_new(), entries = g_ptr_array_new();
    Folder here = {discovery->course, discovery->top, folder, settings, files, mains, entries};
    if (settings)
        g_hash_table_insert(discovery->settings, folder, json_incref(settings));
    if (!in_scope || owner > OWNER_RUN_ABOVE || !add_lessons(discovery, &here, owner))
        g_ptr_array_extend(unowned, files, NULL, NULL);
    return true;
}

static void settings_free(gpointer settings) {
    json_decref(settings);
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp((*(Lesson *const *)a)->name, (*(Lesson *const *)b)->name);
}

static bool search_course(Discovery *discovery, const char *asked, GError **error) {
    const Course *course = discovery->course;
    Node *root = tree_root(discovery->tree);
    g_autofree char *below = g_strconcat("./", course->folder + strlen(course->root), NULL);
    Node *top = discovery->top = root ? node_find(root, below) : NULL;
    discovery->scope = top && course->scope ? node_find(top, course->scope) : top;
    discovery->asked = top && asked ? node_find(top, asked) : top;
    if (!discovery->scope)
        return fail_input(error, "cannot read %s", course->folder);
    g_autoptr(GPtrArray) unowned = g_ptr_array_new();
    if (!visit(discovery, top, OWNER_NONE, unowned, error))
        return false;
    g_ptr_array_sort(discovery->lessons, compare_names);
    for (guint i = 1; i < discovery->lessons->len; i++)
        if (!compare_names(&discovery->lessons->pdata[i - 1], &discovery->lessons->pdata[i]))
            return fail_input(error,
                              "two lessons have the name %s; rename one, or its run in lesson.json",
                              ((Lesson *)discovery->lessons->pdata[i])->name);
    return true;
}

Discovery *discover_lessons(const Course *course, const char *asked, char **only, GError **error) {
    g_autoptr(Discovery) discovery = g_new(Discovery, 1);
    *discovery = (Discovery){.course = course,
                             .only = only,
                             .tree = tree_new(course->root),
                             .lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free),
                             .sites = g_hash_table_new_full(NULL, NULL, NULL, site_free),
                             .files = g_ptr_array_new(),
                             .settings = g_hash_table_new_full(NULL, NULL, NULL, settings_free),
                             .exclusions = g_hash_table_new(NULL, NULL)};
    return search_course(discovery, asked, error) ? g_steal_pointer(&discovery) : NULL;
}

void discovery_free(Discovery *discovery) {
    g_hash_table_unref(discovery->exclusions);
    g_ptr_array_unref(discovery->files);
    g_hash_table_unref(discovery->settings);
    g_hash_table_unref(discovery->sites);
    g_ptr_array_unref(discovery->lessons);
    tree_free(discovery->tree);
    g_free(discovery);
}

GPtrArray *discovery_lessons(const Discovery *discovery) {
    return g_ptr_array_ref(discovery->lessons);
}

const Site *discovery_site(const Discovery *discovery, const Lesson *lesson) {
    return g_hash_table_lookup(discovery->sites, lesson);
}

const GPtrArray *discovery_files(const Discovery *discovery) {
    return discovery->files;
}

const char *discovery_exclusion(const Discovery *discovery, const Node *node) {
    return g_hash_table_lookup(discovery->exclusions, node);
}

char *discovery_path(const Discovery *discovery, const Node *node) {
    g_autofree char *path = node_path_from(node, discovery->top);
    return g_utf8_make_valid(path, -1);
}

bool discovery_may_choose(const Discovery *discovery, const Node *kernels) {
    g_autofree char *path = discovery_path(discovery, kernels);
    g_autofree char *folder = discovery_path(discovery, kernels->parent);
    g_autofree char *name = g_strndup(path, strlen(path) - strlen(".cu"));
    return course_covers(discovery->course, discovery->only, path) ||
           course_covers(discovery->course, discovery->only, name) ||
           course_covers(discovery->course, discovery->only, folder);
}

static Lesson *kernels_lesson(const Discovery *discovery, Node *file, const GPtrArray *spare) {
    g_autoptr(GPtrArray) mains = g_ptr_array_new(), others = g_ptr_array_new();
    EACH (Node, other, spare)
        if (other->parent == file->parent)
            g_ptr_array_add(others, other);
    bool alone = others->len == 1;
    EACH (Lesson, lesson, discovery->lessons) {
        const Site *site = discovery_site(discovery, lesson);
        Node *start = site->entry ? site->entry : site->main;
        alone &= site->folder != file->parent && !(start && start->parent == file->parent);
        if (start && site->folder == file->parent)
            g_ptr_array_add(others, start);
    }
    const Folder here = {discovery->course,
                         discovery->top,
                         file->parent,
                         g_hash_table_lookup(discovery->settings, file->parent),
                         NULL,
                         mains,
                         others};
    return folder_kernels_lesson(&here, file, alone);
}

GPtrArray *discovery_add_kernels(Discovery *discovery, const GPtrArray *spare) {
    GPtrArray *added = g_ptr_array_new();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (Node, file, spare) {
        Lesson *lesson = kernels_lesson(discovery, file, spare);
        g_ptr_array_add(added, lesson);
        keep_lesson(discovery, lesson,
                    (Site){.folder = file->parent, .kernels = file, .files = none, .mains = none});
    }
    g_ptr_array_sort(discovery->lessons, compare_names);
    return added;
}
