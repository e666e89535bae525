#include "plan/renamed.h"

#include "base/each.h"
#include "plan/commands.h"
#include "plan/paths.h"

#include <string.h>

static bool is_made(const GPtrArray *words, const char *word) {
    const char *before = "";
    EACH (const char, each, words) {
        if (g_str_equal(each, word) && (g_str_equal(before, "-o") || *before == '>'))
            return true;
        before = each;
    }
    return false;
}

static char *find_absent_source(const Plan *plan) {
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    g_autofree char *own = paths_to(plan, plan->site.main);
    const char *absent = NULL;
    EACH (const char, word, words) {
        Node *file = node_find_file(plan->site.folder, word);
        if (file == plan->site.main || g_str_equal(word, own) || g_str_equal(word, "cd") ||
            (command_word_is_unit(word) &&
             (strpbrk(word, "*?$") || (file && node_scan(file)->has_main))))
            return NULL;
        if (file || !command_word_is_unit(word) || is_made(words, word))
            continue;
        if (absent && !g_str_equal(absent, word))
            return NULL;
        absent = word;
    }
    return g_strdup(absent);
}

static void replace_word(GPtrArray *commands, const char *old, const char *new) {
    EACH (char *, command, commands) {
        bool shell = g_str_equal(command[0], "sh");
        for (char **word = command; *word; word++) {
            g_auto(GStrv) parts = g_strsplit(*word, " ", shell ? -1 : 1);
            for (char **part = parts; *part; part++) {
                if (!g_str_equal(*part, old))
                    continue;
                g_free(*part);
                *part = shell ? g_shell_quote(new) : g_strdup(new);
            }
            g_free(*word);
            *word = g_strjoinv(" ", parts);
        }
    }
}

/* What `nvcc -c` makes of it. */
static char *object_of(const char *source) {
    g_autofree char *name = g_path_get_basename(source);
    return g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
}

void plan_replace_absent_source(Plan *plan) {
    g_autofree char *absent = find_absent_source(plan);
    if (!absent)
        return;
    g_autofree char *source = paths_to(plan, plan->site.main);
    g_autofree char *old_object = object_of(absent), *new_object = object_of(source);
    replace_word(plan->build, absent, source);
    replace_word(plan->build, old_object, new_object);
    reasons_add(plan->lesson->reasons,
                "the Build line names %s, which is not there, so %s is built in its place", absent,
                source);
}
