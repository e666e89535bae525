/* Building with CMake. The plan says which projects to try, and which source to ask them about. */
#include "plan/planners.h"

#include "base/each.h"
#include "lesson/lesson.h"
#include "lesson/suites.h"
#include "plan/cmake_inputs.h"
#include "plan/paths.h"

#include <string.h>

static void note_misspelt(Plan *plan, Node *folder) {
    EACH (Node, file, node_children(folder))
        if (!g_ascii_strcasecmp(file->name, "CMakeLists.txt"))
            reasons_add(plan->lesson->reasons, "%s is not used: CMake reads only CMakeLists.txt",
                        file->name);
}

static bool is_project(Node *lists) {
    EACH (const CmakeCommand, command, cmake_commands(lists))
        if (cmake_is(command, "project"))
            return true;
    return false;
}

/* Whether a file that can't be read is the lesson's own, or names the way to it. CMake will say
 * what is wrong with it. */
static bool is_broken(const CmakeProject *project) {
    EACH (const Script, script, project->scripts) {
        const Node *next = project->main;
        while (next->parent && next->parent != script->folder)
            next = next->parent;
        const char *text = node_text(script->file);
        if (!script->commands->len && strchr(text, '(') &&
            (!script->shared || (*next->name && strstr(text, next->name))))
            return true;
    }
    return false;
}

/* The CmakeProjects that may build the lesson, the outermost first. */
static GPtrArray *read_projects(Plan *plan, Node *folder) {
    Node *lists = cmake_lists(folder);
    GPtrArray *projects = folder == tree_repository(folder->tree) || !folder->parent
                              ? g_ptr_array_new_with_free_func((GDestroyNotify)cmake_project_free)
                              : read_projects(plan, folder->parent);
    if (!lists)
        note_misspelt(plan, folder);
    if (!lists || (projects->len && !is_project(lists)))
        return projects;
    g_autoptr(CmakeProject) project = cmake_project_read(plan, folder);
    g_autofree char *path = node_path_from(lists, plan->site.folder);
    if (is_broken(project) || cmake_project_names_main(project))
        g_ptr_array_add(projects, g_steal_pointer(&project));
    else if (!projects->len)
        reasons_add(plan->lesson->reasons, "%s is not used: it does not lead to this source", path);
    return projects;
}

/* Whether a test starts some program with arguments. */
static bool has_test_arguments(const CmakeProject *project) {
    EACH (const Script, script, project->scripts) {
        EACH (const CmakeCommand, command, script->commands) {
            guint first = g_str_equal(*command->words, "NAME") ? 4 : 2;
            if (cmake_is(command, "add_test") && first < g_strv_length(command->words) &&
                !g_str_equal(command->words[first], "WORKING_DIRECTORY"))
                return true;
        }
    }
    return false;
}

/* "Run: ./build/scan" expects the program where its author's build leaves it. */
static const char *program_path(const Plan *plan) {
    const char *started = plan->run ? *plan->run : "";
    started += g_str_has_prefix(started, "./") ? 2 : 0;
    bool in_subfolder = strchr(started, '/') && *started != '/' && !strstr(started, "..");
    const Node *file = in_subfolder ? node_find_file(plan->site.folder, started) : NULL;
    return in_subfolder && !(file && g_str_has_prefix(node_text((Node *)file), "#!"))
               ? started
               : plan->output;
}

static void adopt_projects(Plan *plan, const GPtrArray *projects) {
    EACH (const CmakeProject, project, projects)
        cmake_add_inputs(project);
    const CmakeProject *outermost = projects->pdata[0];
    CmakeRecipe *cmake = plan->cmake = cmake_recipe_new();
    cmake->source = paths_to(plan, outermost->main);
    cmake->program = g_strdup(plan->site.main ? program_path(plan) : "kernels.o");
    cmake->default_run = !plan->run;
    cmake->projects = g_new0(char *, projects->len + 1);
    for (guint i = 0; i < projects->len; i++)
        cmake->projects[i] =
            paths_to(plan, ((CmakeProject *)projects->pdata[i])->folders->pdata[0]);
    reasons_add(plan->lesson->reasons, "CMake builds the target of %s/CMakeLists.txt that has %s",
                cmake->projects[0], cmake->source);
    for (guint i = 1; i < projects->len; i++)
        reasons_add(plan->lesson->reasons, "if that project can't, %s/CMakeLists.txt is tried",
                    cmake->projects[i]);
    if (cmake->default_run && g_hash_table_contains(outermost->used, "add_test"))
        reasons_add(plan->lesson->reasons, "if CTest has tests for it, it runs as they do");
}

bool plan_cmake_build(Plan *plan) {
    if (!plan->site.main || !source_starts_program(plan->site.main))
        return false;
    plan_find_sources(plan);
    g_autoptr(GPtrArray) projects = read_projects(plan, plan->site.main->parent);
    if (!projects->len)
        return false;
    /* The inferred build is kept in reserve, and its reasons are of no interest until then. */
    guint reasons = plan->lesson->reasons->len;
    plan_inferred_build(plan);
    g_ptr_array_set_size(plan->lesson->reasons, (int)reasons);
    adopt_projects(plan, projects);
    plan->lesson->settings->arguments_from_ctest =
        !plan->run && has_test_arguments(projects->pdata[0]);
    return true;
}

bool plan_kernels_build(Plan *plan) {
    if (!plan->site.kernels)
        return false;
    plan_compile_only(plan);
    g_autoptr(GPtrArray) projects = read_projects(plan, plan->site.kernels->parent);
    if (projects->len)
        adopt_projects(plan, projects);
    return true;
}
