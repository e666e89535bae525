#include "plan/cmake_text.h"

#include <string.h>

/* Whether the word is another day in a list that has this one too, and nothing else names it. */
static bool is_other_item(const CmakePart *part, const Script *script, const CmakeCommand *list,
                          const char *word) {
    Node *day = cmake_is(list, "set list foreach") && !strchr(word, '.')
                    ? cmake_part_find_day(part, script, word)
                    : NULL;
    if (!day || !cmake_is_other_days(part, day) || cmake_holds_own_source(part, day) ||
        cmake_part_has_folder(part, day))
        return false;
    EACH_KEPT(part, holder, command)
    if (command != list && cmake_mentions(command, word))
        return false;
    for (char **item = list->words; *item; item++)
        if (cmake_part_find_day(part, script, *item) &&
            node_is_within(part->main, cmake_part_find_day(part, script, *item)))
            return true;
    return false;
}

/* A package that the parent requires may be for another day. One that needs it fails later. */
static const char *in_place_of_required(const CmakeCommand *command, guint index) {
    const char *next = cmake_word(command, index + 1);
    if (!cmake_is(command, "find_package"))
        return NULL;
    return next[strspn(next, G_CSET_A_2_Z "_")] ? "QUIET COMPONENTS" : "QUIET";
}

static void append_command(GString *text, const CmakePart *part, const Script *script,
                           const CmakeCommand *command) {
    bool searches =
        g_str_has_prefix(command->name, "find_") || cmake_is(command, "pkg_check_modules");
    g_string_append_printf(text, "%s(", command->name);
    for (guint i = 0; i < command->count; i++) {
        const char *word = command->written[i];
        if (script->shared && searches && g_str_equal(word, "REQUIRED"))
            word = in_place_of_required(command, i);
        if (word &&
            !(i && script->shared && is_other_item(part, script, command, command->words[i])))
            g_string_append_printf(text, "%s%s", i ? " " : "", word);
    }
    g_string_append(text, ")\n");
}

GBytes *cmake_script_text(const CmakePart *part, const Script *script) {
    const GPtrArray *all = cmake_commands(script->file);
    bool whole = !all || (!script->shared && all->len == script->kept->len);
    EACH (const CmakeCommand, command, script->kept)
        whole &= !cmake_adds_computed_folder(part, script, command);
    if (whole)
        return text_normalized(node_content(script->file));
    GString *text = g_string_new(NULL);
    EACH (const CmakeCommand, command, script->kept) {
        bool guarded = cmake_adds_computed_folder(part, script, command);
        if (guarded)
            g_string_append_printf(text,
                                   "get_filename_component(gpurec_folder %s ABSOLUTE)\n"
                                   "if(EXISTS \"${gpurec_folder}/CMakeLists.txt\")\n",
                                   command->written[0]);
        append_command(text, part, script, command);
        g_string_append(text, guarded ? "endif()\n" : "");
    }
    return g_string_free_to_bytes(text);
}
