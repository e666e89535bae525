/* Which folders and programs are lessons. */
#include "lesson/draft.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/commands.h"
#include "lesson/link.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Course *course;
    const char *only;
    Node *top, *scope; /* the lessons folder, and the folder asked for */
    GPtrArray *lessons;
    GPtrArray *sources;  /* Node: every unit in scope */
    GHashTable *used;    /* Node: those that some lesson compiles or includes */
    GHashTable *excuses; /* a Node, and why it is no lesson */
} Search;

/* Whose a folder is. In one that is not open, only a lesson.json starts a lesson. */
typedef enum { CLAIM_OPEN, CLAIM_LESSON_ABOVE, CLAIM_OTHERS } Claim;

/* A folder that may hold lessons. */
typedef struct {
    Node *folder;
    json_t *settings;
    GPtrArray *files; /* Node: in and below it, less nested lessons */
    GPtrArray *mains; /* Node */
} Site;

static void lesson_free(gpointer data) {
    Lesson *lesson = data;
    g_free(lesson->name);
    g_free(lesson->folder);
    g_free(lesson->main_source);
    g_free(lesson->evidence);
    g_clear_pointer(&lesson->recipe, recipe_free);
    g_free(lesson->problem);
    g_ptr_array_unref(lesson->reasons);
    json_decref(lesson->settings->document);
    g_free(lesson->settings->needs);
    g_free(lesson->settings);
    g_free(lesson);
}

static char *valid_path(const Node *node, const Node *folder) {
    g_autofree char *path = node_path_from(node, folder);
    return g_utf8_make_valid(path, -1);
}

static char *joined(const char *folder, const char *name) {
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

/* The stem, unless another program of the folder has it too. */
static char *program_name(const Site *site, const Node *main) {
    g_autofree char *stem = node_stem(main);
    const Node *twin = node_find(site->folder, stem);
    bool shared = twin && twin->folder && twin->children;
    EACH (Node, other, site->mains) {
        g_autofree char *other_stem = node_stem(other);
        shared |= other != main && g_str_equal(stem, other_stem);
    }
    return g_utf8_make_valid(shared ? main->name : stem, -1);
}

static Lesson *lesson_new(const Search *search, const Site *site, const Node *main, bool alone) {
    const Node *root = tree_root(site->folder->tree);
    Lesson *lesson = g_new0(Lesson, 1);
    lesson->folder = valid_path(site->folder, root);
    lesson->main_source = main ? valid_path(main, root) : NULL;
    lesson->reasons = g_ptr_array_new_with_free_func(g_free);
    lesson->settings = g_new0(struct LessonSettings, 1);
    lesson->settings->document = json_deep_copy(site->settings);

    g_autofree char *folder = valid_path(site->folder, search->top);
    g_autofree char *own = main ? program_name(site, main) : NULL;
    g_autofree char *evidence = joined(lesson->folder, "evidence");
    lesson->evidence = alone ? g_strdup(evidence) : joined(evidence, own);
    /* The top folder's name differs from checkout to checkout, so a program there goes by its own.
     */
    if (main && (!alone || site->folder == search->top))
        lesson->name = joined(folder, own);
    else if (site->folder == search->top)
        lesson->name = g_utf8_make_valid(site->folder->name, -1);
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

static bool run_names_any(const Site *site) {
    EACH (Node, main, site->mains)
        if (run_names(site->settings, main))
            return true;
    return false;
}

static void add_lesson(Search *search, const Site *site, Node *main, bool alone) {
    Lesson *lesson = lesson_new(search, site, main, alone);
    if (!course_covers(search->course, search->only, lesson->name)) {
        lesson_free(lesson);
        return;
    }
    g_autoptr(Program) program = program_new(false);
    g_autoptr(GPtrArray) build = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GHashTable) spelt = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Draft draft = {.course = search->course,
                   .lesson = lesson,
                   .folder = site->folder,
                   .main = main,
                   .files = site->files,
                   .mains = site->mains,
                   .alone = alone,
                   .program = program,
                   .build = build,
                   .spelt = spelt,
                   .inputs = inputs};
    if (!alone) {
        reasons_add(lesson->reasons, "one of %u programs in its folder", site->mains->len);
        if (json_object_get(site->settings, "run") && !run_names_any(site))
            draft_refuse(&draft, "\"run\" in lesson.json starts none of the folder's programs; "
                                 "name one as ./NAME, or add \"build\"");
        if (!run_names(site->settings, main))
            json_object_del(lesson->settings->document, "run");
    }
    draft_plan(&draft);
    g_strfreev(draft.run);
    g_free(draft.output);
    EACH (Node, source, program->sources)
        g_hash_table_add(search->used, source);
    g_ptr_array_add(search->lessons, lesson);
}

static void excuse(Search *search, Node *node, const char *reason) {
    g_hash_table_insert(search->excuses, node, (char *)reason);
    if (node->folder)
        g_ptr_array_add(search->sources, node);
}

/* C and C++ programs count where they use CUDA, or may call into a .cu file beside them. */
static bool is_cuda_program(Search *search, const Site *site, Node *unit) {
    static GRegex *hip;
    if (node_header(unit)->build && strstr(node_header(unit)->build, "nvcc"))
        return node_scan(unit)->has_main || node_header(unit)->run;
    if (node_has_extension(unit, "cu"))
        return node_scan(unit)->has_main || unit->unreadable;
    if (!node_scan(unit)->has_main)
        return false;
    g_autoptr(Program) program = program_new(true);
    program_add_unit(program, unit);
    program_link(program, site->files);
    const Include *rival = program_foreign(program, text_regex(&hip, "^(hip|rocblas)/"));
    bool for_amd = rival && !rival->conditional;
    excuse(search, unit, for_amd ? "a HIP program" : "a program that does not use CUDA");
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
static bool is_built_by_another(const Site *site, Node *main) {
    if (node_header(main)->build && node_scan(main)->has_main)
        return false;
    EACH (Node, other, site->mains) {
        const char *line = other != main ? node_header(other)->build : NULL;
        g_autoptr(GPtrArray) words = split_words(line ? line : "");
        if (g_ptr_array_find_with_equal_func(words, main->name, g_str_equal, NULL))
            return true;
    }
    return false;
}

static void find_mains(Search *search, Site *site) {
    Node *sources = project_sources(site->folder);
    EACH (Node, file, node_children(sources ? sources : site->folder))
        if (node_is_unit(file) && is_cuda_program(search, site, file))
            g_ptr_array_add(site->mains, file);
    for (guint i = site->mains->len; i-- > 0;)
        if (is_built_by_another(site, site->mains->pdata[i]))
            g_ptr_array_remove_index(site->mains, i);
}

/* The one that a written build compiles, where the folder has several. */
static Node *main_of_build(const Site *site) {
    g_autofree char *build = json_dumps(json_object_get(site->settings, "build"), 0);
    Node *first = NULL;
    EACH (Node, file, site->files) {
        if (!node_is_unit(file) || !node_scan(file)->has_main)
            continue;
        if (strstr(build, file->name) || run_names(site->settings, file))
            return file;
        first = first ? first : file;
    }
    return first;
}

static bool add_lessons(Search *search, Site *site) {
    if (json_object_get(site->settings, "build")) {
        add_lesson(search, site, main_of_build(site), true);
        return true;
    }
    find_mains(search, site);
    EACH (Node, main, site->mains)
        add_lesson(search, site, main, site->mains->len == 1);
    bool script = !site->mains->len && json_object_get(site->settings, "run");
    if (script)
        add_lesson(search, site, NULL, true);
    else if (site->settings && !site->mains->len)
        excuse(search, site->folder, "its lesson.json has no \"run\", and there is no program");
    return script || site->mains->len;
}

static bool holds_others_code(Search *search, Node *folder) {
    g_autofree char *target = folder->link ? realpath(folder->path, NULL) : NULL;
    g_autofree char *inside = g_build_filename(search->top->path, "/", NULL);
    if (target && g_str_has_prefix(target, inside))
        return true;
    if (node_is_within(search->scope, folder) ||
        !word_listed("third_party third-party 3rdparty external vendor", folder->name))
        return false;
    excuse(search, folder, "other people's code");
    return true;
}

static Claim claim_of(Search *search, Node *folder, Claim outer, const json_t *outer_settings) {
    if (outer == CLAIM_OTHERS || holds_others_code(search, folder))
        return CLAIM_OTHERS;
    if (json_object_get(outer_settings, "build") ||
        (g_str_equal(folder->name, "src") && project_sources(folder->parent)))
        return CLAIM_LESSON_ABOVE;
    return outer;
}

/* Adds the lessons in and below `folder`, and to `spare` the files that are none of theirs. */
static bool visit(Search *search, Node *folder, Claim claim, GPtrArray *spare, GError **error) {
    bool in_scope = node_is_within(folder, search->scope);
    const Node *file = node_find_file(folder, "lesson.json");
    g_autoptr(json_t) settings = file ? settings_read(SETTINGS_LESSON, file->path, error) : NULL;
    if (file && !settings)
        return false;
    if (file && !folder->behind_link)
        claim = CLAIM_OPEN;

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    EACH (Node, child, node_children(folder)) {
        if (!child->folder) {
            g_ptr_array_add(files, child);
            if (in_scope && claim != CLAIM_OTHERS && node_is_unit(child))
                g_ptr_array_add(search->sources, child);
        } else if (in_scope || node_is_within(search->scope, child)) {
            if (!visit(search, child, claim_of(search, child, claim, settings), files, error))
                return false;
        }
    }
    if (folder->unreadable)
        excuse(search, folder, folder->unreadable);
    g_autoptr(GPtrArray) mains = g_ptr_array_new();
    Site site = {folder, settings, files, mains};
    if (!in_scope || claim != CLAIM_OPEN || !add_lessons(search, &site))
        g_ptr_array_extend(spare, files, NULL, NULL);
    return true;
}

static void leftover_free(gpointer data) {
    Leftover *leftover = data;
    g_free(leftover->path);
    g_free(leftover->reason);
    g_free(leftover);
}

static GPtrArray *list_leftovers(const Search *search) {
    GPtrArray *leftovers = g_ptr_array_new_with_free_func(leftover_free);
    EACH (Node, source, search->sources) {
        const char *reason = g_hash_table_lookup(search->excuses, source);
        g_autofree char *path = valid_path(source, search->top);
        if (g_hash_table_contains(search->used, source) ||
            (search->only && !reason && node_scan(source)->has_main) ||
            !course_covers(search->course, search->only, path))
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

GPtrArray *course_survey(const Course *course, const char *only, GPtrArray **leftovers,
                         GError **error) {
    g_autoptr(Tree) tree = tree_new(course->root);
    Node *root = tree_root(tree);
    g_autofree char *below = g_strconcat("./", course->folder + strlen(course->root), NULL);
    Node *top = root ? node_find(root, below) : NULL;
    Node *scope = top && course->scope ? node_find(top, course->scope) : top;
    if (!scope) {
        fail_input(error, "cannot read %s", course->folder);
        return NULL;
    }
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func(lesson_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) spare = g_ptr_array_new();
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) excuses = g_hash_table_new(NULL, NULL);
    Search search = {course, only, top, scope, lessons, sources, used, excuses};
    if (!visit(&search, top, CLAIM_OPEN, spare, error))
        return NULL;
    if (leftovers)
        *leftovers = list_leftovers(&search);

    g_ptr_array_sort(lessons, compare_names);
    return g_steal_pointer(&lessons);
}

GPtrArray *course_lessons(const Course *course, const char *only, GError **error) {
    return course_survey(course, only, NULL, error);
}
