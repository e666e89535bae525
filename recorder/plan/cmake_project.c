#include "plan/cmake_project.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/suites.h"

#include <fnmatch.h>
#include <string.h>

/* After a variable, a path may start at any folder that the project has named. */
Node *cmake_project_find(const CmakeProject *project, const Script *script, const char *word) {
    static GRegex *literal_end;
    g_autoptr(GMatchInfo) match = NULL;
    text_regex(&literal_end,
               "(?:^|:|(?:(?<![\\w}/])|-[IL])\\$\\{\\w+\\}/)([^$\\\\\">:]+)[\\\\\">]*$");
    if (!g_regex_match(literal_end, word, 0, &match))
        return NULL;
    g_autofree char *path = g_match_info_fetch(match, 1);
    Node *start = strstr(word, "{CMAKE_SOURCE_DIR}/")  ? project->folders->pdata[0]
                  : strstr(word, "CURRENT_LIST_DIR}/") ? script->file->parent
                                                       : script->folder;
    Node *found = node_find(start, path);
    for (guint i = 0; !found && !cmake_path_is_certain(word) && i < project->folders->len; i++)
        found = node_find(project->folders->pdata[i], path);
    return found && node_is_within(found, tree_repository(found->tree)) ? found : NULL;
}

bool cmake_path_is_certain(const char *word) {
    return !strstr(word, "${") || strstr(word, "${CMAKE_");
}

bool folder_holds_program(Node *folder) {
    EACH (Node, child, node_children(folder))
        if (child->folder ? folder_holds_program(child) : source_starts_program(child))
            return true;
    return false;
}

static bool has_script(const CmakeProject *project, const Node *file) {
    EACH (const Script, script, project->scripts)
        if (script->file == file)
            return true;
    return false;
}

bool cmake_project_enters(const CmakeProject *project, Node *folder) {
    return g_ptr_array_find(project->vendored, folder, NULL) ||
           has_script(project, cmake_lists(folder));
}

static Node *find_module(const CmakeProject *project, const Script *script,
                         const CmakeCommand *command) {
    bool included = cmake_is(command, "include");
    Node *module = included ? cmake_project_find(project, script, *command->words) : NULL;
    g_autofree char *name = g_strconcat(included ? "" : "Find", *command->words, ".cmake", NULL);
    for (guint i = 0; (!module || module->folder) && i < project->folders->len; i++)
        module = node_find(project->folders->pdata[i], name);
    return module && !module->folder ? module : NULL;
}

/* A call of the project's own function may make a target of its first word. */
static bool defines(const CmakeProject *project, const CmakeCommand *command) {
    return (command->defines || g_hash_table_contains(project->functions, command->name)) &&
           !strchr(*command->words, '$');
}

static void add_folder(CmakeProject *project, Node *folder) {
    if (!g_ptr_array_find(project->folders, folder, NULL))
        g_ptr_array_add(project->folders, folder);
}

static void add_script(CmakeProject *project, Node *file, Node *folder);

static void add_modules(CmakeProject *project, const Script *script, const char *glob) {
    g_autofree char *path = g_strdup_printf("%.*s/.", (int)(strrchr(glob, '/') - glob), glob);
    Node *folder = cmake_project_find(project, script, path);
    if (folder)
        EACH (Node, file, node_children(folder))
            if (node_has_extension(file, "cmake"))
                add_script(project, file, script->folder);
}

static void note_command(CmakeProject *project, const Script *script, const CmakeCommand *command) {
    g_hash_table_add(project->used, g_strdup(command->name));
    if (cmake_is(command, "function macro"))
        g_hash_table_add(project->functions, g_ascii_strdown(*command->words, -1));
    if (defines(project, command))
        g_hash_table_add(project->defined, *command->words);
    for (char **word = command->words; *word; word++) {
        Node *node = cmake_project_find(project, script, *word);
        bool is_folder = node && node->folder;
        if (is_folder && cmake_is(command, "set list foreach") &&
            !node_is_within(project->main, node) && folder_holds_program(node) && cmake_lists(node))
            continue; /* a list of the days */
        g_hash_table_add(project->used, cmake_name_in(*word));
        if (is_folder)
            add_folder(project, node);
        else if (node && node_has_extension(node, "cmake"))
            add_script(project, node, script->folder);
        else if (g_str_has_suffix(*word, "/*.cmake"))
            add_modules(project, script, *word);
    }
}

/* Whether it adjusts a target whose name is computed, and makes none such itself. */
static bool loops_over_targets(const GPtrArray *commands) {
    bool adjusts = false, makes = false;
    int in_function = 0;
    EACH (const CmakeCommand, command, commands) {
        /* A test's target is its command. */
        guint target =
            cmake_is(command, "add_test") ? (g_str_equal(*command->words, "NAME") ? 3 : 1) : 0;
        in_function +=
            cmake_is(command, "function macro") - cmake_is(command, "endfunction endmacro");
        adjusts |= command->adjusts && !in_function && target < g_strv_length(command->words) &&
                   !cmake_path_is_certain(command->words[target]);
        makes |= command->defines && strchr(*command->words, '$');
    }
    return adjusts && !makes;
}

static void add_script(CmakeProject *project, Node *file, Node *folder) {
    if (!file || has_script(project, file))
        return;
    const Site *site = &project->plan->site;
    Script script = {file, folder,
                     !node_is_within(folder, site->folder) ||
                         (!site->alone && folder == tree_root(folder->tree)),
                     .commands = cmake_commands(file)};
    script.loops = script.shared && loops_over_targets(script.commands);
    g_ptr_array_add(project->scripts, g_memdup2(&script, sizeof script));
    add_folder(project, folder);
    EACH (const CmakeCommand, command, script.commands) {
        if (cmake_is(command, "include find_package"))
            add_script(project, find_module(project, &script, command), folder);
        if (!cmake_is(command, "add_subdirectory install message"))
            note_command(project, &script, command);
    }
}

static bool defines_in(const GPtrArray *commands, const char *name) {
    EACH (const CmakeCommand, command, commands)
        if (command->defines && g_str_equal(*command->words, name))
            return true;
    return false;
}

/* Whether one of another folder's `commands` changes or tests a target of the lesson's files. */
static bool adjusts_ours(const CmakeProject *project, const GPtrArray *commands,
                         const CmakeCommand *command) {
    guint count = cmake_is(command, "add_test") ? g_strv_length(command->words) : 1;
    for (guint i = count > 1 ? 2 : 0; command->adjusts && i < count; i++) {
        g_autofree char *name = cmake_name_in(command->words[i]);
        if (g_hash_table_contains(project->defined, name) && !defines_in(commands, name))
            return true;
    }
    return false;
}

static bool is_needed(const CmakeProject *project, Node *folder) {
    EACH (Node, source, project->plan->program->sources)
        if (node_is_within(source, folder))
            return true;
    const GPtrArray *commands = cmake_commands_below(folder);
    bool library = false, sets = false;
    EACH (const CmakeCommand, command, commands) {
        const char *name = *command->words;
        bool made = defines(project, command);
        if (made ? g_hash_table_contains(project->used, name) &&
                       !g_hash_table_contains(project->defined, name)
                 : command->adjusts && adjusts_ours(project, commands, command))
            return true;
        library |= made && g_str_has_suffix(command->name, "add_library");
        sets |= g_str_equal(command->name, "set") &&
                (strstr(command->text, "CACHE") || strstr(command->text, "PARENT_SCOPE"));
    }
    /* One with no program may compute its library's name, or set variables for the days. */
    return (sets || !library) && !folder_holds_program(folder);
}

static bool is_vendored(const CmakeProject *project, Node *folder) {
    static const char names[] = "third_party third-party 3rdparty external extern vendor deps";
    return !node_is_within(project->main, folder) &&
           (word_listed(names, folder->name) || word_listed(names, folder->parent->name) ||
            node_find_file(folder, "LICENSE"));
}

static void enter_if_needed(CmakeProject *project, const Script *parent, Node *folder) {
    if (!folder || !folder->folder || !cmake_lists(folder) || cmake_project_enters(project, folder))
        return;
    if (is_vendored(project, folder))
        g_ptr_array_add(project->vendored, folder);
    else if (parent->loops || is_needed(project, folder))
        add_script(project, cmake_lists(folder), folder);
}

static void enter_subdirectory(CmakeProject *project, const Script *script, const char *word) {
    Node *named = cmake_project_find(project, script, word);
    enter_if_needed(project, script, named);
    if (named || !strchr(word, '$'))
        return;
    /* Only CMake knows the folder: it may be any on the way to the lesson, any child, or one in a
     * variable. */
    for (Node *on_way = project->main->parent; on_way && node_is_within(on_way, script->folder);
         on_way = on_way->parent)
        enter_if_needed(project, script, on_way);
    EACH (Node, child, node_children(script->folder))
        enter_if_needed(project, script, child);
    for (guint i = 0; i < project->folders->len; i++)
        enter_if_needed(project, script, project->folders->pdata[i]);
}

CmakeProject *cmake_project_read(Plan *plan, Node *top) {
    CmakeProject *project = g_new(CmakeProject, 1);
    *project = (CmakeProject){plan,
                              plan->site.main ? plan->site.main : plan->site.kernels,
                              g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new(),
                              g_ptr_array_new(),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                              g_hash_table_new(g_str_hash, g_str_equal),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    add_script(project, cmake_lists(top), top);
    /* A day may use what an earlier subdirectory defines, so go round until none is added. */
    for (guint known = 0; known < project->scripts->len;) {
        known = project->scripts->len;
        for (guint i = known; i-- > 0;) {
            const Script *script = project->scripts->pdata[i];
            EACH (const CmakeCommand, command, script->commands)
                if (cmake_is(command, "add_subdirectory"))
                    enter_subdirectory(project, script, *command->words);
        }
    }
    return project;
}

void cmake_project_free(CmakeProject *project) {
    g_ptr_array_unref(project->scripts);
    g_ptr_array_unref(project->folders);
    g_ptr_array_unref(project->vendored);
    g_hash_table_unref(project->used);
    g_hash_table_unref(project->defined);
    g_hash_table_unref(project->functions);
    g_free(project);
}

bool cmake_command_names_main(const CmakeProject *project, const Script *script,
                              const CmakeCommand *command) {
    static GRegex *unknown;
    for (char **word = command->words; *word; word++) {
        const Node *named = cmake_project_find(project, script, *word);
        g_autofree char *end = g_regex_replace_literal(
            text_regex(&unknown, "^(\\.\\.?/)+|\\$\\{[^}]*\\}/?"), *word, -1, 0, "*", 0, NULL);
        g_autofree char *pattern = g_strconcat(*end == '*' ? "" : "*/", end, NULL);
        bool sure = !strpbrk(*word, ".*") || (named && cmake_path_is_certain(*word));
        if (named == project->main || (!sure && fnmatch(pattern, project->main->path, 0) == 0))
            return true;
    }
    return cmake_is(command, "aux_source_directory");
}

bool cmake_project_names_main(const CmakeProject *project) {
    EACH (const Script, script, project->scripts)
        EACH (const CmakeCommand, command, script->commands)
            if (cmake_command_names_main(project, script, command))
                return true;
    return false;
}
