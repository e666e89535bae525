#include "lesson/discover.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/entries.h"
#include "lesson/link.h"

#include <stdlib.h>
#include <string.h>

struct Discovery {
    const Course *course;
    const char *only;
    Tree *tree;
    Node *top, *scope;      /* the lessons folder, and the folder asked for */
    GPtrArray *lessons;     /* Lesson */
    GHashTable *sites;      /* a Lesson, and its Site */
    GPtrArray *sources;     /* Node: every unit in scope, and the folders that were passed over */
    GHashTable *exclusions; /* a Node, and why it is no lesson */
};

/* Whose a folder is. Below a stated run command, only a program with a main is a lesson. Below the
 * other owners, only a lesson.json starts one. */
typedef enum { OWNER_NONE, OWNER_RUN_ABOVE, OWNER_LESSON_ABOVE, OWNER_THIRD_PARTY } Owner;

/* A folder that may hold lessons. */
typedef struct {
    Node *node;
    json_t *settings;
    GPtrArray *files; /* Node: in and below it, less nested lessons */
    GPtrArray *mains; /* Node */
} Folder;

static char *valid_path(const Node *node, const Node *folder) {
    g_autofree char *path = node_path_from(node, folder);
    return g_utf8_make_valid(path, -1);
}

static char *joined(const char *folder, const char *name) {
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

/* The stem, unless another program of the folder has it too. */
static char *program_name(const Folder *here, const Node *main) {
    g_autofree char *stem = node_stem(main);
    const Node *namesake = node_find(here->node, stem);
    bool shared = namesake && namesake->folder && namesake->children;
    EACH (Node, other, here->mains) {
        g_autofree char *other_stem = node_stem(other);
        shared |= other != main && g_str_equal(stem, other_stem);
    }
    return g_utf8_make_valid(shared ? main->name : stem, -1);
}

static Lesson *named_lesson(const Discovery *discovery, const Folder *here, const Node *main,
                            bool alone) {
    const Node *root = tree_root(here->node->tree);
    Lesson *lesson = lesson_new(discovery->course, here->settings);
    lesson->folder = valid_path(here->node, root);
    lesson->main_source = main && node_is_unit(main) ? valid_path(main, root) : NULL;

    g_autofree char *folder = valid_path(here->node, discovery->top);
    g_autofree char *own = main ? program_name(here, main) : NULL;
    g_autofree char *evidence = joined(lesson->folder, "evidence");
    lesson->evidence = alone ? g_strdup(evidence) : joined(evidence, own);
    /* The top folder's name differs between checkouts, so a program there goes by its own. */
    if (main && (!alone || here->node == discovery->top))
        lesson->name = joined(folder, own);
    else if (here->node == discovery->top)
        lesson->name = g_utf8_make_valid(here->node->name, -1);
    else
        lesson->name = g_steal_pointer(&folder);
    return lesson;
}

static bool run_names(const json_t *settings, const Node *main) {
    g_autofree char *stem = node_stem(main);
    g_autofree char *program = g_strconcat("./", stem, NULL);
    g_auto(GStrv) run = settings_strings(json_object_get(settings, "run"));
    return g_strv_contains((const char *const *)run, program);
}

static bool run_names_any(const Folder *here) {
    EACH (Node, main, here->mains)
        if (run_names(here->settings, main))
            return true;
    return false;
}

/* The folder's lesson.json is shared, but its "run" is for the one program that it starts. */
static void share_settings(Lesson *lesson, const Folder *here, const Node *main) {
    reasons_add(lesson->reasons, "one of %u programs in its folder", here->mains->len);
    if (json_object_get(here->settings, "run") && !run_names_any(here))
        lesson_refuse(lesson, "\"run\" in lesson.json starts none of the folder's programs; "
                              "name one as ./NAME, or add \"build\"");
    if (!run_names(here->settings, main))
        json_object_del(lesson->settings->document, "run");
}

static void site_free(gpointer data) {
    Site *site = data;
    g_ptr_array_unref(site->files);
    g_ptr_array_unref(site->mains);
    g_free(site);
}

static void add_lesson(Discovery *discovery, const Folder *here, Node *main, Node *entry,
                       bool alone) {
    Lesson *lesson = named_lesson(discovery, here, entry ? entry : main, alone);
    if (!course_covers(discovery->course, discovery->only, lesson->name)) {
        lesson_free(lesson);
        return;
    }
    if (!alone && entry && lesson->settings->document)
        json_object_del(lesson->settings->document, "run");
    if (!alone && !entry)
        share_settings(lesson, here, main);
    Site *site = g_new(Site, 1);
    *site = (Site){
        here->node, main, entry, g_ptr_array_ref(here->files), g_ptr_array_ref(here->mains), alone};
    g_hash_table_insert(discovery->sites, lesson, site);
    g_ptr_array_add(discovery->lessons, lesson);
}

static void exclude(Discovery *discovery, Node *node, const char *reason) {
    g_hash_table_insert(discovery->exclusions, node, (char *)reason);
    if (node->folder)
        g_ptr_array_add(discovery->sources, node);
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

static bool is_in_run_command(const Folder *here, const Node *file) {
    g_auto(GStrv) run = settings_strings(json_object_get(here->settings, "run"));
    for (char **word = run; *word; word++)
        if (node_find(here->node, *word) == file)
            return true;
    return false;
}

/* These are named apart from the programs, so that a test or a script never renames a program. */
static bool add_entries(Discovery *discovery, const Folder *programs) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy(programs->mains, NULL, NULL);
    const Node *sources = project_sources(programs->node);
    EACH (Node, file, programs->files) {
        if ((file->parent != programs->node && file->parent != sources) ||
            g_ptr_array_find(all, file, NULL) || is_in_run_command(programs, file))
            continue;
        const char *reason = NULL;
        if (file_is_entry(file, programs->files, &reason))
            g_ptr_array_add(all, file);
        else if (reason)
            exclude(discovery, file, reason);
    }
    const Folder here = {programs->node, programs->settings, programs->files, all};
    for (guint i = programs->mains->len; i < all->len; i++) {
        Node *entry = all->pdata[i];
        add_lesson(discovery, &here, node_is_unit(entry) ? entry : NULL, entry, all->len == 1);
    }
    return all->len > programs->mains->len;
}

/* Returns whether a lesson takes the folder's files, which an entry leaves to the lesson above. */
static bool add_lessons(Discovery *discovery, Folder *here, Owner owner) {
    if (json_object_get(here->settings, "build")) {
        add_lesson(discovery, here, main_of_build(here), NULL, true);
        return true;
    }
    find_mains(discovery, here);
    EACH (Node, main, here->mains)
        add_lesson(discovery, here, main, NULL, here->mains->len == 1);
    bool script = !here->mains->len && json_object_get(here->settings, "run");
    bool entries = !script && owner == OWNER_NONE && add_entries(discovery, here);
    if (script)
        add_lesson(discovery, here, NULL, NULL, true);
    else if (here->settings && !here->mains->len && !entries)
        exclude(discovery, here->node, "its lesson.json has no \"run\", and there is no program");
    return script || here->mains->len;
}

static bool holds_others_code(Discovery *discovery, Node *folder) {
    g_autofree char *target = folder->link ? realpath(folder->path, NULL) : NULL;
    g_autofree char *inside = g_build_filename(discovery->top->path, "/", NULL);
    if (target && g_str_has_prefix(target, inside))
        return true;
    if (node_is_within(discovery->scope, folder) ||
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
    return json_object_get(outer_settings, "run") ? MAX(outer, OWNER_RUN_ABOVE) : outer;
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
            if (in_scope && owner != OWNER_THIRD_PARTY && node_is_unit(child))
                g_ptr_array_add(discovery->sources, child);
        } else if (in_scope || node_is_within(discovery->scope, child)) {
            if (!visit(discovery, child, owner_of(discovery, child, owner, settings), files, error))
                return false;
        }
    }
    if (folder->unreadable)
        exclude(discovery, folder, folder->unreadable);
    g_autoptr(GPtrArray) mains = g_ptr_array_new();
    Folder here = {folder, settings, files, mains};
    if (!in_scope || owner > OWNER_RUN_ABOVE || !add_lessons(discovery, &here, owner))
        g_ptr_array_extend(unowned, files, NULL, NULL);
    return true;
}

static void leftover_free(gpointer data) {
    Leftover *leftover = data;
    g_free(leftover->path);
    g_free(leftover->reason);
    g_free(leftover);
}

GPtrArray *discovery_leftovers(const Discovery *discovery, GHashTable *used) {
    GPtrArray *leftovers = g_ptr_array_new_with_free_func(leftover_free);
    EACH (Node, source, discovery->sources) {
        const char *reason = g_hash_table_lookup(discovery->exclusions, source);
        g_autofree char *path = valid_path(source, discovery->top);
        if (g_hash_table_contains(used, source) ||
            (discovery->only && !reason && node_scan(source)->has_main) ||
            !course_covers(discovery->course, discovery->only, path))
            continue;
        if (!reason && node_scan(source)->has_main)
            reason = "a program that the lesson.json above it does not build";
        Leftover *leftover = g_new(Leftover, 1);
        *leftover = (Leftover){g_steal_pointer(&path),
                               g_strdup(reason ? reason : "no main, and no program uses it")};
        g_ptr_array_add(leftovers, leftover);
    }
    return leftovers;
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp((*(Lesson *const *)a)->name, (*(Lesson *const *)b)->name);
}

static bool search_course(Discovery *discovery, GError **error) {
    const Course *course = discovery->course;
    Node *root = tree_root(discovery->tree);
    g_autofree char *below = g_strconcat("./", course->folder + strlen(course->root), NULL);
    Node *top = discovery->top = root ? node_find(root, below) : NULL;
    discovery->scope = top && course->scope ? node_find(top, course->scope) : top;
    if (!discovery->scope)
        return fail_input(error, "cannot read %s", course->folder);
    g_autoptr(GPtrArray) unowned = g_ptr_array_new();
    return visit(discovery, top, OWNER_NONE, unowned, error);
}

Discovery *discover_lessons(const Course *course, const char *only, GError **error) {
    g_autoptr(Discovery) discovery = g_new(Discovery, 1);
    *discovery = (Discovery){.course = course,
                             .only = only,
                             .tree = tree_new(course->root),
                             .lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free),
                             .sites = g_hash_table_new_full(NULL, NULL, NULL, site_free),
                             .sources = g_ptr_array_new(),
                             .exclusions = g_hash_table_new(NULL, NULL)};
    if (!search_course(discovery, error))
        return NULL;
    g_ptr_array_sort(discovery->lessons, compare_names);
    return g_steal_pointer(&discovery);
}

void discovery_free(Discovery *discovery) {
    g_hash_table_unref(discovery->exclusions);
    g_ptr_array_unref(discovery->sources);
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
