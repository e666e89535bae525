#include "plan/planning.h"

#include "base/each.h"
#include "plan/checkout.h"
#include "plan/commands.h"
#include "plan/inputs.h"
#include "plan/needs.h"
#include "plan/paths.h"
#include "plan/planners.h"
#include "plan/recipe.h"

#include <string.h>

static Planner *const planners[] = {plan_kernels_build, plan_python_build, plan_stated_build,
                                    plan_cmake_build,   plan_make_build,   plan_inferred_build};

/* A shared -I is a path from the course's root. */
static char *shared_flag(const Plan *plan, const char *flag, bool follows_i) {
    const char *path = follows_i ? flag : g_str_has_prefix(flag, "-I") ? flag + 2 : "";
    Node *folder = node_find(tree_root(plan->site.folder->tree), path);
    g_autofree char *reached = folder ? paths_to(plan, folder) : NULL;
    return folder ? g_strconcat(follows_i ? "" : "-I", reached, NULL) : g_strdup(flag);
}

static GStrv shared_flags(const Plan *plan, char **flags) {
    GStrv resolved = g_new0(char *, g_strv_length(flags) + 1);
    for (size_t i = 0; flags[i]; i++)
        resolved[i] = shared_flag(plan, flags[i], i > 0 && g_str_equal(flags[i - 1], "-I"));
    return resolved;
}

static void follow_shared_includes(Plan *plan, char **flags) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (; *flags; flags++)
        g_ptr_array_add(words, *flags);
    plan_extend_include_path(plan, words);
}

static void add_shared_flags(Plan *plan, char **flags) {
    if (plan->cmake && *flags)
        plan->cmake->flags = g_strdupv(flags);
    if (*flags && commands_add_flags(plan->build, flags, plan->by_make))
        reasons_add(plan->lesson->reasons, "gpurec.json adds its build_flags");
}

static void run_what_was_built(Plan *plan) {
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    g_autoptr(GPtrArray) outputs = option_values(words, "-o", "--output-file");
    if (plan->output)
        g_ptr_array_add(outputs, g_strdup(plan->output));
    if (!outputs->len && (plan->opaque || !plan->build->len)) {
        lesson_refuse(plan->lesson, "its build does not say which program it makes; "
                                    "add a Run line, or \"run\" to lesson.json");
        return;
    }
    const char *output = outputs->len ? outputs->pdata[outputs->len - 1] : "a.out";
    plan->run = g_new0(char *, 2);
    plan->run[0] = g_strconcat(strchr(output, '/') ? "" : "./", output, NULL);
}

static void choose_commands(Plan *plan, const Course *course) {
    g_auto(GStrv) flags = shared_flags(plan, course->build_flags);
    plan_read_stated_commands(plan);
    follow_shared_includes(plan, flags);
    /* None takes a script, which has no build. */
    for (size_t i = 0; i < G_N_ELEMENTS(planners); i++)
        if (planners[i](plan))
            break;
    if (plan->site.main)
        plan_note_needs(plan);
    if (!plan->run)
        run_what_was_built(plan);
    checkout_move_program_aside(plan);
    add_shared_flags(plan, flags);
}

/* Every source in the folder goes along with a Makefile, but only these are seen to be used. */
static guint count_made_of(Plan *plan) {
    EACH (Node, file, plan->named)
        if (node_is_source(file))
            program_add_source(plan->program, file);
    EACH (Node, file, plan->site.files)
        if (node_is_source(file) && g_hash_table_contains(plan->mentioned, file->name) &&
            !g_ptr_array_find(plan->site.mains, file, NULL))
            program_add_source(plan->program, file);
    return plan->program->sources->len;
}

/* A script that only goes along as data is not used. */
static void note_used(const Plan *plan, guint sources, GHashTable *used) {
    for (guint i = 0; i < MIN(sources, plan->program->sources->len); i++)
        g_hash_table_add(used, plan->program->sources->pdata[i]);
    if (plan->modules)
        EACH (Node, module, plan->modules->files)
            g_hash_table_add(used, module);
    if (plan->site.entry)
        g_hash_table_add(used, plan->site.entry);
    bool scripted = (plan->opaque && !plan->by_make) || (!plan->site.main && !plan->site.entry);
    EACH (Node, input, plan->inputs)
        if (!node_is_source(input) &&
            (scripted || g_hash_table_contains(plan->mentioned, input->name)))
            g_hash_table_add(used, input);
}

static void choose_for_kernels(Plan *plan) {
    g_ptr_array_extend(plan->inputs, plan->program->sources, NULL, NULL);
    g_autoptr(GList) build_files = g_hash_table_get_keys(plan->build_files);
    for (const GList *file = build_files; file; file = file->next)
        if (!program_has(plan->program, file->data))
            g_ptr_array_add(plan->inputs, file->data);
}

void plan_lesson(const Course *course, Lesson *lesson, const Site *site, GHashTable *used) {
    g_autoptr(Plan) plan = plan_new(lesson, site);
    choose_commands(plan, course);
    guint sources = plan->by_make ? count_made_of(plan) : G_MAXUINT;
    if (!lesson->problem) {
        if (site->kernels)
            choose_for_kernels(plan);
        else
            plan_choose_inputs(plan);
        lesson->recipe = plan_recipe(plan);
    }
    note_used(plan, sources, used);
}
