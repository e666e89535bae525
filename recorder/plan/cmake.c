/* Building with CMake. The plan says which projects to try, and which source to ask them about. */
#include "plan/planners.h"

#include "base/each.h"
#include "lesson/lesson.h"
#include "lesson/suites.h"
#include "plan/cmake_inputs.h"
#include "plan/cmake_reading.h"
#include "plan/paths.h"

#include <string.h>

static bool calls(const GPtrArray *commands, const char *name) {
    EACH (const CmakeCommand, command, commands)
        if (strstr(command->name, name))
            return true;
    return false;
}

static Script *top_script(const CmakePart *part) {
    return part->scripts->pdata[0];
}

static void note_misspelt(Plan *plan, Node *folder) {
    EACH (Node, file, node_children(folder))
        if (!g_ascii_strcasecmp(file->name, "CMakeLists.txt"))
            reasons_add(plan->lesson->reasons, "%s is not used: CMake reads only CMakeLists.txt",
                        file->name);
}

/* The CmakeParts that may build the lesson, the outermost first. A file that CMake can't read is
 * one only where it is the lesson's own, so that CMake says what is wrong with it. */
static GPtrArray *read_projects(Plan *plan, Node *folder) {
    Node *lists = cmake_lists(folder);
    GPtrArray *parts = folder == tree_repository(folder->tree) || !folder->parent
                           ? g_ptr_array_new_with_free_func((GDestroyNotify)cmake_part_free)
                           : read_projects(plan, folder->parent);
    const GPtrArray *commands = lists ? cmake_commands(lists) : NULL;
    if (!lists)
        note_misspelt(plan, folder);
    if (!lists || (parts->len && !(commands && calls(commands, "project"))))
        return parts;
    g_autoptr(CmakePart) part = cmake_part_read(plan, folder);
    bool unreadable = false;
    EACH (Script, script, part->scripts)
        unreadable |= !script->shared && !cmake_commands(script->file);
    g_autofree char *path = node_path_from(lists, plan->site.folder);
    if (unreadable || cmake_part_names_main(part))
        g_ptr_array_add(parts, g_steal_pointer(&part));
    else if (!parts->len)
        reasons_add(plan->lesson->reasons, "%s is not used: %s", path,
                    commands ? "it does not lead to this source" : "its syntax is broken");
    return parts;
}

static bool has_tests(const GPtrArray *parts) {
    EACH (CmakePart, part, parts)
        EACH (Script, script, part->scripts)
            if (calls(script->kept, "add_test") || calls(script->kept, "_tests"))
                return true;
    return false;
}

static bool is_other_program(const CmakePart *part, const char *word) {
    EACH (Script, script, part->scripts)
        EACH (const CmakeCommand, command, script->kept)
            if (g_str_has_suffix(command->name, "add_executable") &&
                g_str_equal(cmake_word(command, 0), word))
                return !strchr(cmake_word(command, 1), '$') &&
                       !cmake_command_names_main(part, script, command);
    return false;
}

/* Whether a test may start the program with arguments. */
static bool has_test_arguments(const CmakePart *part) {
    EACH (Script, script, part->scripts) {
        EACH (const CmakeCommand, command, script->kept) {
            guint program = g_str_equal(cmake_word(command, 0), "NAME") ? 3 : 1;
            const char *argument = cmake_word(command, program + 1);
            if (g_str_equal(command->name, "add_test") && *argument &&
                !g_str_equal(argument, "WORKING_DIRECTORY") &&
                !is_other_program(part, cmake_word(command, program)))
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

static void adopt_projects(Plan *plan, const GPtrArray *parts) {
    EACH (CmakePart, part, parts)
        cmake_add_inputs(plan, part);
    CmakeRecipe *cmake = plan->cmake = cmake_recipe_new();
    cmake->source = paths_to(plan, ((CmakePart *)parts->pdata[0])->main);
    cmake->program = g_strdup(plan->site.main ? program_path(plan) : "kernels.o");
    cmake->default_run = !plan->run;
    cmake->projects = g_new0(char *, parts->len + 1);
    for (guint i = 0; i < parts->len; i++)
        cmake->projects[i] = paths_to(plan, top_script(parts->pdata[i])->folder);
    reasons_add(plan->lesson->reasons, "CMake builds the target of %s/CMakeLists.txt that has %s",
                cmake->projects[0], cmake->source);
    for (guint i = 1; i < parts->len; i++)
        reasons_add(plan->lesson->reasons, "if that project can't, %s/CMakeLists.txt is tried",
                    cmake->projects[i]);
    if (cmake->default_run && has_tests(parts))
        reasons_add(plan->lesson->reasons, "if CTest has tests for it, it runs as they do");
}

bool plan_cmake_build(Plan *plan) {
    if (!plan->site.main || !source_starts_program(plan->site.main))
        return false;
    plan_find_sources(plan);
    g_autoptr(GPtrArray) parts = read_projects(plan, plan->site.main->parent);
    if (!parts->len)
        return false;
    /* The inferred build is kept in reserve, and its reasons are of no interest until then. */
    guint reasons = plan->lesson->reasons->len;
    plan_inferred_build(plan);
    g_ptr_array_set_size(plan->lesson->reasons, (int)reasons);
    adopt_projects(plan, parts);
    plan->lesson->settings->arguments_from_ctest =
        !plan->run && has_test_arguments(parts->pdata[0]);
    return true;
}

bool plan_kernels_build(Plan *plan) {
    if (!plan->site.kernels)
        return false;
    plan_compile_only(plan);
    g_autoptr(GPtrArray) parts = read_projects(plan, plan->site.kernels->parent);
    if (parts->len)
        adopt_projects(plan, parts);
    return true;
}
