#include "plan/cmake_script.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

#define COMMENT "#(?:\\[=*\\[.*?\\]=*\\]|[^\\n]*+)"
#define QUOTED "\"(?:[^\"\\\\]++|\\\\.)*+\"|\\[=*\\[.*?\\]=*\\]"

static void command_free(gpointer data) {
    CmakeCommand *command = data;
    g_free(command->text);
    g_free(command->name);
    g_strfreev(command->words);
    g_free(command);
}

static CmakeCommand *command_new(const GMatchInfo *found) {
    static GRegex *argument;
    g_autofree char *name = g_match_info_fetch(found, 2), *all = g_match_info_fetch(found, 3);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    text_regex(&argument,
               "(?s)" COMMENT "(*SKIP)(*FAIL)|"
               "(?|\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s()#]+)|^\\(()(?:\\s|" COMMENT ")*+\\))");
    for (g_regex_match(argument, all, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_auto(GStrv) items = g_strsplit(word, ";", -1);
        g_strv_builder_addv(words, *items ? (const char **)items : (const char *[]){"", NULL});
    }
    CmakeCommand command = {.text = g_match_info_fetch(found, 1),
                            .name = g_ascii_strdown(name, -1),
                            .words = g_strv_builder_end(words)};
    command.defines = cmake_is(&command, "add_library cuda_add_library add_executable "
                                         "cuda_add_executable function macro project");
    command.adjusts = g_str_has_prefix(command.name, "target_") ||
                      cmake_is(&command, "set_target_properties add_dependencies add_test");
    return g_memdup2(&command, sizeof command);
}

static GPtrArray *split(Node *file) {
    static GRegex *command;
    g_autoptr(GBytes) bytes = text_normalized(node_content(file));
    const char *text = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
    GPtrArray *commands = g_ptr_array_new_with_free_func(command_free);
    g_autoptr(GMatchInfo) match = NULL;
    text_regex(&command, "(?s)\\G(?:\\s|" COMMENT ")*+(?:\\z|((\\w+)\\s*"
                         "(\\((?>[^()\"#\\\\[]++|\\\\.|" QUOTED "|" COMMENT "|\\[|(?3))*+\\))))");
    for (g_regex_match(command, text, 0, &match); g_match_info_get_match_count(match) > 1;
         g_match_info_next(match, NULL))
        g_ptr_array_add(commands, command_new(match));
    if (commands->len && !g_match_info_matches(match))
        g_ptr_array_set_size(commands, 0);
    return commands;
}

/* Every lesson asks about its parents and about the other days. */
static const GPtrArray *remembered(Node *node, GPtrArray *(*read)(Node *)) {
    GHashTable *known = g_datalist_get_data(tree_notes(node->tree), "cmake");
    if (!known) {
        known = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        g_datalist_set_data_full(tree_notes(node->tree), "cmake", known,
                                 (GDestroyNotify)g_hash_table_unref);
    }
    if (!g_hash_table_contains(known, node))
        g_hash_table_insert(known, node, read(node));
    return g_hash_table_lookup(known, node);
}

const GPtrArray *cmake_commands(Node *file) {
    return remembered(file, split);
}

static GPtrArray *gather(Node *folder) {
    GPtrArray *commands = g_ptr_array_new();
    if (!cmake_lists(folder))
        return commands;
    g_ptr_array_extend(commands, (GPtrArray *)cmake_commands(cmake_lists(folder)), NULL, NULL);
    EACH (Node, child, node_children(folder))
        if (child->folder)
            g_ptr_array_extend(commands, (GPtrArray *)cmake_commands_below(child), NULL, NULL);
    return commands;
}

const GPtrArray *cmake_commands_below(Node *folder) {
    return remembered(folder, gather);
}

bool cmake_is(const CmakeCommand *command, const char *names) {
    return word_listed(names, command->name);
}

char *cmake_name_in(const char *word) {
    static GRegex *expression;
    char *name =
        strchr(word, '<') ? text_capture(&expression, "\\$<TARGET_\\w+:([^<>,]+)", word) : NULL;
    return name ? name : g_strdup(word);
}

Node *cmake_lists(Node *folder) {
    return node_find_file(folder, "CMakeLists.txt");
}
