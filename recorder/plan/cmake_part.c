#include "plan/cmake_part.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/suites.h"

#include <fnmatch.h>
#include <string.h>

Node *cmake_find_from(Node *folder, const char *path) {
    Node *node = node_find(folder, path);
    return node && node_is_within(node, tree_repository(node->tree)) ? node : NULL;
}

Node *cmake_part_find(const CmakePart *part, const Script *script, const char *word) {
    static GRegex *after_variable;
    g_autoptr(GMatchInfo) match = NULL;
    if (cmake_is_literal(word))
        return cmake_find_from(script->folder, word);
    if (!g_regex_match(
            text_regex(&after_variable, "(?:\\$\\{(\\w+)\\}/|:)([^$\\\\\">:]+)[\\\\\">]*$"), word,
            0, &match))
        return NULL;
    g_autofree char *variable = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 2);
    if (g_str_equal(variable, "CMAKE_CURRENT_LIST_DIR"))
        return cmake_find_from(script->file->parent, path);
    if (!*variable || g_str_has_prefix(variable, "CMAKE_CURRENT_"))
        return cmake_find_from(script->folder, path);
    Node *found =
        g_str_equal(variable, "CMAKE_SOURCE_DIR") ? NULL : cmake_find_from(script->folder, path);
    for (guint i = 0; !found && i < part->bases->len; i++)
        found = cmake_find_from(part->bases->pdata[i], path);
    return found;
}

bool cmake_holds_program(Node *folder, bool at_any_depth) {
    EACH (Node, child, node_children(folder))
        if (child->folder ? (at_any_depth || g_str_equal(child->name, "src")) &&
                                cmake_holds_program(child, at_any_depth)
                          : source_starts_program(child))
            return true;
    return false;
}

bool cmake_is_other_days(const CmakePart *part, Node *node) {
    const Node *main = part->main;
    Node *folder = node->folder ? node : node->parent;
    return (node != main && source_starts_program(node)) ||
           (!node_is_within(main, folder) && cmake_holds_program(folder, false));
}

static bool may_match_main(const CmakePart *part, const Script *script, const char *word) {
    static GRegex *variable;
    Node *main = part->main;
    const char *name = strrchr(word, '/') ? strrchr(word, '/') : word;
    /* A function's relative paths start where it is called. */
    bool anywhere = g_hash_table_size(part->functions) > 0;
    if (!(anywhere || strpbrk(word, "$*?[")) || !strchr(name, '.'))
        return false;
    g_autofree char *pattern = g_regex_replace_literal(
        text_regex(&variable, "^\\./|\\$\\{[^}]*\\}/?"), word, -1, 0, "*", 0, NULL);
    g_autofree char *path =
        node_path_from(main, *word == '$' ? tree_repository(main->tree) : script->folder);
    g_autofree char *local = node_path_from(main, part->plan->site.folder);
    return pattern &&
           (fnmatch(pattern, path, 0) == 0 || (anywhere && fnmatch(pattern, local, 0) == 0));
}

bool cmake_command_names_main(const CmakePart *part, const Script *script,
                              const CmakeCommand *command) {
    const Node *main = part->main;
    if (cmake_is(command, "aux_source_directory"))
        return !cmake_is_literal(cmake_word(command, 0)) ||
               cmake_part_find(part, script, cmake_word(command, 0)) == main->parent;
    for (char **word = command->words; *word; word++) {
        const Node *named = cmake_part_find(part, script, *word);
        bool sure = named && (cmake_is_literal(*word) || strstr(*word, "${CMAKE_"));
        if (named == main || (!sure && may_match_main(part, script, *word)))
            return true;
    }
    return false;
}

bool cmake_part_names_main(const CmakePart *part) {
    EACH_KEPT(part, script, command)
    if (cmake_command_names_main(part, script, command))
        return true;
    return false;
}

bool cmake_part_has_file(const CmakePart *part, const Node *file) {
    EACH (Script, script, part->scripts)
        if (script->file == file)
            return true;
    return false;
}

bool cmake_part_has_folder(const CmakePart *part, Node *folder) {
    return folder && (g_ptr_array_find(part->vendored, folder, NULL) ||
                      (cmake_lists(folder) && cmake_part_has_file(part, cmake_lists(folder))));
}

bool cmake_holds_own_source(const CmakePart *part, const Node *folder) {
    EACH (Node, source, part->plan->program->sources)
        if (node_is_within(source, folder))
            return true;
    return false;
}

bool cmake_adds_computed_folder(const CmakePart *part, const Script *script,
                                const CmakeCommand *command) {
    const char *word = cmake_word(command, 0);
    return cmake_is(command, "add_subdirectory") && !cmake_is_literal(word) &&
           !cmake_part_find(part, script, word);
}

Node *cmake_part_find_day(const CmakePart *part, const Script *script, const char *word) {
    g_autofree char *source = g_strconcat(word, ".cu", NULL);
    Node *node = cmake_part_find(part, script, word);
    return node ? node : cmake_part_find(part, script, source);
}

void cmake_part_free(CmakePart *part) {
    g_ptr_array_unref(part->scripts);
    g_ptr_array_unref(part->bases);
    g_ptr_array_unref(part->vendored);
    g_hash_table_unref(part->functions);
    g_hash_table_unref(part->wanted);
    g_hash_table_unref(part->left_out);
    g_free(part);
}
