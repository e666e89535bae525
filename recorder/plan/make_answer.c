#include "plan/make_answer.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

/* One make of a recursion. Its paths are the copy's. */
typedef struct {
    char *folder, *goal;
} Level;

typedef struct {
    MakeAnswer *answer;
    const MakePlace *place;
    GArray *levels; /* Level */
} Reader;

static void rule_free(void *data) {
    MakeRule *rule = data;
    g_free(rule->target);
    g_free(rule->prerequisites);
    g_string_free(rule->recipe, TRUE);
    g_free(rule);
}

static MakeAnswer *answer_new(void) {
    MakeAnswer *answer = g_new0(MakeAnswer, 1);
    answer->steps = g_ptr_array_new_with_free_func((GDestroyNotify)make_step_free);
    answer->prerequisites =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    answer->rules = g_ptr_array_new_with_free_func(rule_free);
    answer->makefiles = g_ptr_array_new_with_free_func(g_free);
    answer->unseen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return answer;
}

MakeAnswer *make_answer_unasked(const char *why) {
    MakeAnswer *answer = answer_new();
    answer->complaint = g_strdup(why);
    answer->unasked = true;
    return answer;
}

void make_answer_free(MakeAnswer *answer) {
    g_ptr_array_unref(answer->steps);
    g_hash_table_unref(answer->prerequisites);
    g_ptr_array_unref(answer->rules);
    g_ptr_array_unref(answer->makefiles);
    g_hash_table_unref(answer->unseen);
    g_free(answer->missing);
    g_free(answer->complaint);
    g_free(answer);
}

static Level *level_of(const Reader *reader) {
    return &g_array_index(reader->levels, Level, reader->levels->len - 1);
}

static GPtrArray *real_paths(const Reader *reader, const char *names) {
    g_autoptr(GPtrArray) words = split_words(names);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    EACH (const char, word, words)
        if (!g_str_equal(word, "|"))
            g_ptr_array_add(paths, make_real_path(reader->place, level_of(reader)->folder, word));
    return paths;
}

/* Reads up to the end of one make's data base, and returns its last line. */
static char **read_data_base(Reader *reader, char **line) {
    MakeAnswer *answer = reader->answer;
    bool in_rules = false;
    const char *head = NULL;
    MakeRule *rule = NULL;
    for (; line[1] && !g_str_has_prefix(*line, "# Finished Make data base"); line++) {
        const char *colon = strchr(*line, ':');
        in_rules |= g_str_equal(*line, "# Implicit Rules");
        if (!**line) {
            head = NULL;
            rule = NULL;
        } else if (g_str_has_prefix(*line, "MAKEFILE_LIST :=")) {
            g_ptr_array_extend_and_steal(answer->makefiles, real_paths(reader, colon + 2));
        } else if (rule) {
            g_string_append(rule->recipe, *line);
        } else if (in_rules && colon && !strchr("#\t", **line) && !strstr(*line, "= ")) {
            head = *line;
            g_autofree char *target = g_strndup(head, (gsize)(colon - head));
            if (colon[strspn(colon, ": ")])
                g_hash_table_insert(answer->prerequisites,
                                    make_real_path(reader->place, level_of(reader)->folder, target),
                                    real_paths(reader, colon + strspn(colon, ": ")));
        } else if (head && reader->levels->len <= 2 &&
                   g_str_has_prefix(*line, "#  recipe to execute (from")) {
            colon = strchr(head, ':');
            rule = g_new(MakeRule, 1);
            *rule = (MakeRule){g_strndup(head, (gsize)(colon - head)),
                               g_strdup(colon + strspn(colon, ": ")), g_string_new(NULL),
                               (int)strtol(strrchr(*line, ' '), NULL, 10)};
            g_ptr_array_add(answer->rules, rule);
        }
    }
    return line;
}

static void read_message(Reader *reader, const char *message) {
    static GRegex *known;
    MakeAnswer *answer = reader->answer;
    Level *level = level_of(reader);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(
        text_regex(
            &known,
            "^(Entering|Leaving|update target|target|\\*\\*\\* No rule)[a-z ]* '(.*?)'(?:$|[,.]| d)"),
        message, 0, &match);
    g_autofree char *what =
        g_match_info_matches(match) ? g_match_info_fetch(match, 1) : g_strdup("?");
    g_autofree char *name = *what != '?' ? g_match_info_fetch(match, 2) : NULL;
    if (*what == 'E') {
        g_array_append_vals(reader->levels, &(Level){g_steal_pointer(&name), NULL}, 1);
    } else if (*what == 'L' && reader->levels->len > 1) {
        g_array_set_size(reader->levels, reader->levels->len - 1);
    } else if (g_ascii_islower(*what)) {
        g_free(level->goal);
        level->goal = g_steal_pointer(&name);
    } else if (*what == '*' && !answer->missing) {
        answer->missing = make_real_path(reader->place, level->folder, name);
    }
    if (g_str_has_prefix(message, "*** ") && !answer->complaint)
        answer->complaint =
            make_without_copy(reader->place, level->folder, message + strlen("*** "));
}

static void level_clear(void *data) {
    g_free(((Level *)data)->folder);
    g_free(((Level *)data)->goal);
}

static int compare_rules(gconstpointer left, gconstpointer right) {
    const MakeRule *a = *(MakeRule *const *)left, *b = *(MakeRule *const *)right;
    return a->line != b->line ? a->line - b->line : strcmp(a->target, b->target);
}

MakeAnswer *make_answer_read(const char *printed, const Node *folder, const MakePlace *place) {
    static GRegex *message;
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    g_array_set_clear_func(levels, level_clear);
    Reader reader = {answer_new(), place, levels};
    g_autofree char *start =
        g_strconcat(place->top, folder->path + strlen(place->repository), NULL);
    g_array_append_vals(levels, &(Level){g_strdup(start), NULL}, 1);
    g_autofree char *valid = g_utf8_make_valid(printed, -1);
    g_autoptr(GString) joined = g_string_new(valid);
    g_string_replace(joined, "\\\n", "", 0);
    g_auto(GStrv) lines = g_strsplit(joined->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end = 0;
        if (g_str_has_prefix(*line, "# Make data base"))
            line = read_data_base(&reader, line);
        else if (g_regex_match(
                     text_regex(&message,
                                "^(?:(?:# )?make(?:\\[\\d+])?|<builtin>|[^\\s:]+:\\d+): "),
                     *line, 0, &match) &&
                 g_match_info_fetch_pos(match, 0, NULL, &end))
            read_message(&reader, *line + end);
        else if (level_of(&reader)->goal && **line != '#')
            make_steps_read(
                &(MakeLine){place, level_of(&reader)->folder, level_of(&reader)->goal, printed},
                g_strstrip(*line), reader.answer->steps);
    }
    g_ptr_array_sort(reader.answer->rules, compare_rules);
    return reader.answer;
}
