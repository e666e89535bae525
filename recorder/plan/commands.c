#include "plan/commands.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "model/recipe.h"

#include <string.h>

GStrv command_for_shell(const char *line) {
    return g_strdupv((char *[]){"sh", "-c", (char *)line, NULL});
}

/* Splits at each `&&` outside quotes. Fails at anything else that only a shell can do. */
static bool split_plain(const char *line, GPtrArray *parts) {
    const char *start = line, *at = line;
    for (char quote = 0; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1]) {
            at++;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else if (!quote && *at == '#' && (at == line || g_ascii_isspace(at[-1]))) {
            break;
        } else if (!quote && g_str_has_prefix(at, "&&")) {
            g_ptr_array_add(parts, g_strndup(start, (gsize)(at - start)));
            start = ++at + 1;
        } else if (quote != '\'' && strchr(quote ? "$`" : "$`|&;<>()*?", *at)) {
            return false;
        }
    }
    g_ptr_array_add(parts, g_strndup(start, (gsize)(at - start)));
    return true;
}

GPtrArray *commands_parse(const char *line, GError **error) {
    if (!g_utf8_validate(line, -1, NULL)) {
        fail_input(error, "it is not UTF-8 text");
        return NULL;
    }
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    bool plain = split_plain(line, parts);
    for (guint i = 0; plain && i < parts->len; i++) {
        GStrv argv = NULL;
        if (!g_shell_parse_argv(parts->pdata[i], NULL, &argv, NULL)) {
            fail_input(error, "it has an unclosed quote or an empty command");
            return NULL;
        }
        g_ptr_array_add(commands, argv);
        plain = !strchr(argv[0], '=') && !g_str_equal(argv[0], "cd") &&
                !g_str_equal(argv[0], "export") && !g_str_equal(argv[0], "time");
    }
    if (!plain) {
        g_ptr_array_set_size(commands, 0);
        g_ptr_array_add(commands, command_for_shell(line));
    }
    return g_steal_pointer(&commands);
}

GStrv command_parse(const char *line, GError **error) {
    g_autoptr(GPtrArray) commands = commands_parse(line, error);
    if (!commands)
        return NULL;
    return commands->len == 1 ? g_strdupv(commands->pdata[0]) : command_for_shell(line);
}

GPtrArray *commands_words(const GPtrArray *commands) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    EACH (char *, command, commands) {
        g_auto(GStrv) inner = NULL;
        if (g_strv_length(command) == 3 && g_str_has_suffix(command[0], "sh") &&
            g_str_equal(command[1], "-c"))
            g_shell_parse_argv(command[2], NULL, &inner, NULL);
        for (char **word = inner ? inner : command; *word; word++)
            g_ptr_array_add(words, g_strdup(*word));
    }
    return words;
}

GStrv command_joined(char *const *first, char *const *second) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)first);
    g_strv_builder_addv(words, (const char **)second);
    return g_strv_builder_end(words);
}

bool commands_add_flags(GPtrArray *commands, char *const *flags, bool to_make) {
    g_autofree char *typed = text_command((const char *const *)flags);
    g_autofree char *variable = g_strconcat(MAKE_FLAGS_VARIABLE "=", typed, NULL);
    bool found = false;
    for (guint i = 0; i < commands->len; i++) {
        const char *program = *(char **)commands->pdata[i];
        if (to_make ? !g_str_equal(program, "make") : !is_nvcc(program))
            continue;
        g_auto(GStrv) command = commands->pdata[i];
        commands->pdata[i] = command_joined(command, to_make ? (char *[]){variable, NULL} : flags);
        found = true;
    }
    return found;
}

bool command_word_is_unit(const char *word) {
    const char *dot = strrchr(word, '.');
    return dot && dot > word && dot[-1] != '/' && *word != '-' &&
           word_listed("cu c cc cpp cxx", dot + 1);
}

GPtrArray *option_values(const GPtrArray *words, const char *short_name, const char *long_name) {
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const char *name = g_str_has_prefix(word, long_name) ? long_name : short_name;
        if (!g_str_has_prefix(word, name))
            continue;
        const char *value = word + strlen(name);
        if (!*value && i + 1 < words->len)
            g_ptr_array_add(values, g_strdup(words->pdata[++i]));
        else if (*value == '=' || (*value && g_ascii_isupper(name[1])))
            g_ptr_array_add(values, g_strdup(value + (*value == '=')));
    }
    return values;
}
