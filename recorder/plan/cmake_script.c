#include "plan/cmake_script.h"

#include "base/each.h"
#include "base/words.h"

#include <string.h>

/* Past "[==[...]==]", or `at` itself where none opens there. */
static const char *skip_brackets(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return at;
    g_autofree char *closing = g_strdup_printf("]%.*s]", (int)level, at + 1);
    const char *end = strstr(at, closing);
    return end ? end + strlen(closing) : strchr(at, '\0');
}

static const char *skip_blanks(const char *at) {
    while (g_ascii_isspace(*at) || *at == '#') {
        const char *end = *at == '#' ? skip_brackets(at + 1) : NULL;
        at = !end ? at + 1 : end > at + 1 ? end : strchrnul(at, '\n');
    }
    return at;
}

static const char *skip_argument(const char *at) {
    if (*at == '(' || *at == ')')
        return at + 1;
    if (skip_brackets(at) > at)
        return skip_brackets(at);
    for (bool quoted = false; *at && (quoted || !strchr(" \t\r\n()#", *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
    }
    return at;
}

static void command_free(gpointer data) {
    CmakeCommand *command = data;
    g_free(command->name);
    g_strfreev(command->written);
    g_strfreev(command->words);
    g_free(command);
}

static CmakeCommand *command_new(const char *name, size_t length, GStrv written) {
    CmakeCommand *command = g_new(CmakeCommand, 1);
    *command = (CmakeCommand){g_ascii_strdown(name, (gssize)length), written, g_strdupv(written),
                              g_strv_length(written)};
    for (char **word = command->words; *word; word++) {
        size_t size = strlen(*word);
        if (size > 1 && **word == '"' && (*word)[size - 1] == '"') {
            memmove(*word, *word + 1, size - 2);
            (*word)[size - 2] = '\0';
        }
    }
    return command;
}

static GPtrArray *parse(const char *at) {
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(command_free);
    while (*(at = skip_blanks(at))) {
        const char *name = at;
        size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        at = skip_blanks(at + length);
        if (!length || *at++ != '(')
            return NULL;
        g_autoptr(GStrvBuilder) written = g_strv_builder_new();
        for (int depth = 1; *(at = skip_blanks(at)) != ')' || depth > 1; at = skip_argument(at)) {
            if (!*at)
                return NULL;
            depth += (*at == '(') - (*at == ')');
            g_autofree char *argument = g_strndup(at, (gsize)(skip_argument(at) - at));
            g_strv_builder_add(written, argument);
        }
        at++;
        g_ptr_array_add(commands, command_new(name, length, g_strv_builder_end(written)));
    }
    return g_steal_pointer(&commands);
}

const GPtrArray *cmake_commands(Node *file) {
    static GHashTable *parsed;
    if (!parsed)
        parsed = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(parsed, node_hash(file))) {
        g_autoptr(GBytes) text = text_normalized(node_content(file));
        const char *data = g_bytes_get_data(text, NULL);
        g_hash_table_insert(parsed, g_strdup(node_hash(file)), parse(data ? data : ""));
    }
    return g_hash_table_lookup(parsed, node_hash(file));
}

const char *cmake_word(const CmakeCommand *command, guint index) {
    return index < command->count ? command->words[index] : "";
}

Node *node_listed_file(Node *folder, const char *name) {
    if (!folder->children)
        return node_find_file(folder, name);
    EACH (Node, child, folder->children)
        if (!child->folder && g_str_equal(child->name, name))
            return child;
    return NULL;
}

Node *cmake_lists(Node *folder) {
    return node_listed_file(folder, "CMakeLists.txt");
}

bool cmake_is(const CmakeCommand *command, const char *names) {
    return word_listed(names, command->name);
}

bool cmake_is_literal(const char *word) {
    return !strchr(word, '$');
}

bool cmake_mentions(const CmakeCommand *command, const char *name) {
    g_autofree char *in_expression = g_strconcat(":", name, ">", NULL);
    for (char **word = command->words; *word; word++)
        if (g_str_equal(*word, name) || strstr(*word, in_expression))
            return true;
    return false;
}
