#include "lesson/folder.h"

#include "base/each.h"
#include "lesson/runs.h"

static char *valid_path(const Node *node, const Node *folder) {
    g_autofree char *path = node_path_from(node, folder);
    return g_utf8_make_valid(path, -1);
}

static char *joined(const char *folder, const char *name) {
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

static bool shares_stem(const GPtrArray *files, const Node *file) {
    g_autofree char *stem = node_stem(file);
    EACH (Node, other, files) {
        g_autofree char *other_stem = node_stem(other);
        if (other != file && g_str_equal(stem, other_stem))
            return true;
    }
    return false;
}

/* The stem, unless another program of the folder has it too. */
static char *program_name(const Folder *here, const Node *main) {
    g_autofree char *stem = node_stem(main);
    const Node *namesake = node_find(here->node, stem);
    bool shared = namesake && namesake->folder && namesake->children;
    shared |= shares_stem(here->mains, main);
    /* A test or a script never renames a program. */
    shared |= !g_ptr_array_find(here->mains, main, NULL) && shares_stem(here->entries, main);
    return g_utf8_make_valid(shared ? main->name : stem, -1);
}

static Lesson *named_lesson(const Folder *here, const Node *main, bool alone) {
    const Node *root = tree_root(here->node->tree);
    Lesson *lesson = lesson_new(here->course, here->settings);
    lesson->folder = valid_path(here->node, root);
    lesson->main_source = main && node_is_unit(main) ? valid_path(main, root) : NULL;

    g_autofree char *folder = valid_path(here->node, here->top);
    g_autofree char *own = main ? program_name(here, main) : NULL;
    g_autofree char *evidence = joined(lesson->folder, "evidence");
    lesson->evidence = alone ? g_strdup(evidence) : joined(evidence, own);
    /* The top folder's name differs between checkouts, so a program there goes by its own. */
    if (main && (!alone || here->node == here->top))
        lesson->name = joined(folder, own);
    else if (here->node == here->top)
        lesson->name = g_utf8_make_valid(here->node->name, -1);
    else
        lesson->name = g_steal_pointer(&folder);
    return lesson;
}

static Folder with_settings(const Folder *here, json_t *settings) {
    Folder variant = *here;
    variant.settings = settings;
    return variant;
}

bool run_names(const json_t *settings, const Node *main) {
    g_autofree char *stem = node_stem(main);
    g_autofree char *program = g_strconcat("./", stem, NULL);
    g_auto(GStrv) run = settings_strings(json_object_get(settings, "run"));
    return g_strv_contains((const char *const *)run, program);
}

static bool run_names_any(const Folder *here) {
    EACH (Node, main, here->mains)
        if (run_names(here->settings, main))
            return true;
    EACH (Node, entry, here->entries)
        if (run_names(here->settings, entry))
            return true;
    return false;
}

/* The folder's lesson.json is shared, but its "run" is for the one program that it starts. */
static void share_settings(Lesson *lesson, const Folder *here, const Node *main) {
    reasons_add(lesson->reasons, "one of %u programs in its folder",
                here->mains->len + here->entries->len);
    if (json_object_get(here->settings, "run") && here->mains->len != 1 && !run_names_any(here))
        lesson_refuse(lesson, "\"run\" in lesson.json starts none of the folder's programs; "
                              "name one as ./NAME, or add \"build\"");
    if (!run_names(here->settings, main))
        json_object_del(lesson->settings->document, "run");
    const char *glob;
    json_t *overrides;
    json_object_foreach (json_object_get(lesson->settings->document, "models"), glob, overrides) {
        const Folder model = with_settings(here, overrides);
        if (!run_names(overrides, main) && (here->mains->len == 1 || run_names_any(&model)))
            json_object_del(overrides, "run");
    }
}

static void extend_path(char **path, const char *name) {
    g_autofree char *shorter = *path;
    *path = joined(shorter, name);
}

/* `run` is the name of one of "runs", or NULL. A source has one stamp, which is its first run's. */
static void add_run(GPtrArray *lessons, const Folder *here, const Site *site, const char *run) {
    const Node *start = site->entry ? site->entry : site->main;
    Lesson *lesson = named_lesson(here, start, site->alone);
    if (!site->alone)
        share_settings(lesson, here, start);
    if (run) {
        extend_path(&lesson->name, run);
        extend_path(&lesson->evidence, run);
        reasons_add(lesson->reasons, "it is the run \"%s\" of lesson.json", run);
    }
    if (lessons->len)
        g_clear_pointer(&lesson->main_source, g_free);
    g_ptr_array_add(lessons, lesson);
}

/* Whether the folder's "run" is that of another of its programs. */
static bool runs_another(const Folder *here, const Site *site) {
    return !site->alone && json_object_get(here->settings, "run") &&
           !run_names(here->settings, site->entry ? site->entry : site->main) &&
           (here->mains->len == 1 || run_names_any(here));
}

GPtrArray *folder_lessons(const Folder *here, const Site *site) {
    GPtrArray *lessons = g_ptr_array_new();
    if (json_object_get(here->settings, "run") && !runs_another(here, site))
        add_run(lessons, here, site, NULL);
    const char *name;
    json_t *run;
    json_object_foreach (json_object_get(here->settings, "runs"), name, run) {
        g_autoptr(json_t) settings = runs_settings(here->settings, name);
        const Folder variant = with_settings(here, settings);
        if (!runs_another(&variant, site))
            add_run(lessons, &variant, site, name);
    }
    if (!lessons->len)
        add_run(lessons, here, site, NULL);
    return lessons;
}

/* Of a lesson.json, what says where a file can't be built. */
static json_t *build_settings(const json_t *settings) {
    json_t *kept =
        json_pack("{sO* sO* so}", "skip", json_object_get(settings, "skip"), "min_compute",
                  json_object_get(settings, "min_compute"), "models", json_object());
    const char *glob;
    json_t *overrides;
    json_object_foreach (json_object_get(settings, "models"), glob, overrides)
        json_object_set_new(json_object_get(kept, "models"), glob, build_settings(overrides));
    return kept;
}

Lesson *folder_kernels_lesson(const Folder *here, const Node *kernels, bool alone) {
    g_autoptr(json_t) settings = build_settings(here->settings);
    const Folder variant = with_settings(here, settings);
    Lesson *lesson = named_lesson(&variant, kernels, alone);
    /* It is never run, so no run could stamp it. */
    g_clear_pointer(&lesson->main_source, g_free);
    return lesson;
}
