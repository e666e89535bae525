#include "plan/makefile.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "plan/commands.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_VARIABLE = 16, EXPANSION_BUDGET = 1 << 20, LONGEST_MAKEFILE = 256 << 10 };
/* Targets that every toolkit from 12 on has. */
enum { OLDEST_TARGET = 75, NEWEST_TARGET = 90 };

typedef struct {
    char *targets, *prerequisites;
    GString *recipe;
} Rule;

typedef struct {
    GHashTable *variables;
    GPtrArray *rules;
    gssize budget; /* bytes of variables still to be expanded; they can refer to each other */
    const char *source, *stem;
} Makefile;

static void rule_free(gpointer data) {
    Rule *rule = data;
    g_free(rule->targets);
    g_free(rule->prerequisites);
    g_string_free(rule->recipe, TRUE);
    g_free(rule);
}

/* What is not a known variable stays as it is. */
static void expand_into(GString *text, Makefile *makefile, const char *at, int depth) {
    for (; *at; at++) {
        bool opens = *at == '$' && (at[1] == '(' || at[1] == '{');
        size_t length = opens ? strspn(at + 2, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") : 0;
        g_autofree char *name = length && at[2 + length] && strchr(")}", at[2 + length])
                                    ? g_strndup(at + 2, length)
                                    : NULL;
        const char *value = name ? g_hash_table_lookup(makefile->variables, name) : NULL;
        if (value && depth < DEEPEST_VARIABLE && makefile->budget > 0) {
            makefile->budget -= (gssize)strlen(value) + 1;
            expand_into(text, makefile, value, depth + 1);
            at += length + 2;
        } else {
            g_string_append_c(text, *at);
        }
    }
}

static char *expand(Makefile *makefile, const char *text) {
    GString *expanded = g_string_new(NULL);
    expand_into(expanded, makefile, text, 0);
    return g_strstrip(g_string_free(expanded, FALSE));
}

/* Conditions are not weighed, so what they guard can only give a first value. */
static bool read_assignment(Makefile *makefile, const char *line, bool guarded) {
    static GRegex *assignment;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(text_regex(&assignment, "^\\s*(?:export\\s+)?(\\w+)\\s*([:+?]*)=\\s*(.*)"),
                       line, 0, &match))
        return false;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *old = g_hash_table_lookup(makefile->variables, parts[1]);
    char kind = *parts[2];
    if (guarded ? !old && kind != '+' : !old || kind != '?')
        g_hash_table_insert(makefile->variables, g_strdup(parts[1]),
                            kind == '+' && old ? g_strjoin(" ", old, parts[3], NULL)
                            : kind == ':'      ? expand(makefile, parts[3])
                                               : g_strdup(g_strchomp(parts[3])));
    return true;
}

static void read_lines(Makefile *makefile, const char *text) {
    static GRegex *splice, *conditional;
    g_autofree char *joined =
        g_regex_replace_literal(text_regex(&splice, "\\\\\n"), text, -1, 0, " ", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(joined, "\n", -1);
    Rule *rule = NULL;
    int conditionals = 0;
    for (char **each = lines; *each; each++) {
        char *line = *each;
        line[strcspn(line, "#")] = '\0';
        if (*line == '\t' && rule) {
            g_string_append_printf(rule->recipe, "%s\n", line);
        } else if (g_regex_match(text_regex(&conditional, "^ *(ifn?(eq|def)|endif)\\b"), line, 0,
                                 NULL)) {
            conditionals += strstr(line, "endif") ? -1 : 1;
        } else if (read_assignment(makefile, line, conditionals > 0)) {
            rule = NULL;
        } else if (strchr(line, ':')) {
            g_auto(GStrv) sides = g_strsplit(line, ":", 2);
            rule = g_new(Rule, 1);
            *rule =
                (Rule){expand(makefile, sides[0]), expand(makefile, sides[1]), g_string_new(NULL)};
            g_ptr_array_add(makefile->rules, rule);
        }
    }
}

static bool has_word(GPtrArray *words, const char *word) {
    return g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL);
}

/* The rule's words as they would be for this program: "%" is its stem, and "$@" the target. */
static GPtrArray *rule_words(Makefile *makefile, const char *text, const char *target) {
    g_autofree char *expanded = expand(makefile, text);
    g_autoptr(GString) line = g_string_new(expanded);
    g_string_replace(line, "$@", target, 0);
    g_string_replace(line, "%", makefile->stem, 0);
    return split_words(line->str);
}

static char *rule_target(Makefile *makefile, const Rule *rule) {
    g_autoptr(GPtrArray) targets = rule_words(makefile, rule->targets, "");
    if (has_word(targets, makefile->stem))
        return g_strdup(makefile->stem);
    return g_strdup(targets->len ? targets->pdata[0] : "");
}

static bool is_source_name(const char *name) {
    static GRegex *source;
    return g_regex_match(text_regex(&source, "\\.(cuh?|h|hpp|c|cpp|inc)$"), name, 0, NULL);
}

static bool is_program_name(const char *name) {
    static GRegex *other;
    return !is_source_name(name) &&
           !g_regex_match(text_regex(&other, "\\.(o|a|so|ptx|cubin|fatbin|s|ir)$|[$*]"), name, 0,
                          NULL);
}

static bool names_source(const Makefile *makefile, GPtrArray *words) {
    g_autofree char *object = g_strconcat(makefile->stem, ".o", NULL);
    EACH (char, word, words) {
        const char *slash = strrchr(word, '/');
        if (g_str_equal(word, makefile->source) || g_str_equal(slash ? slash + 1 : word, object))
            return true;
    }
    return false;
}

/* The goal of a command that links a program; `*certain` if it names this program's source. */
static MakeGoal *read_link(Makefile *makefile, const Rule *rule, const char *command,
                           bool *certain) {
    static GRegex *compiler;
    g_autofree char *target = rule_target(makefile, rule);
    g_autoptr(GPtrArray) words = rule_words(makefile, command, target);
    g_autoptr(GPtrArray) outputs = option_values(words, "-o", "--output-file");
    g_autofree char *line = expand(makefile, command);
    if (!outputs->len || !is_program_name(outputs->pdata[0]) || strchr(target, '$') ||
        has_word(words, "-c") || has_word(words, "-ptx") ||
        !g_regex_match(text_regex(&compiler, "^[@-]?\\S*(nvcc|NVCC|\\+\\+|cc|CC|CXX|mpi)"), line, 0,
                       NULL))
        return NULL;
    g_autoptr(GPtrArray) prerequisites = rule_words(makefile, rule->prerequisites, target);
    *certain = names_source(makefile, words) || ((strstr(command, "$<") || strstr(command, "$^")) &&
                                                 names_source(makefile, prerequisites));
    MakeGoal *goal = g_new(MakeGoal, 1);
    *goal = (MakeGoal){.target = g_steal_pointer(&target),
                       .output = g_strdup(outputs->pdata[0]),
                       .words = g_steal_pointer(&words)};
    return goal;
}

static MakeGoal *find_goal(Makefile *makefile, bool alone) {
    g_autoptr(GPtrArray) guesses = g_ptr_array_new_with_free_func((GDestroyNotify)make_goal_free);
    EACH (Rule, rule, makefile->rules) {
        g_auto(GStrv) commands = g_strsplit(rule->recipe->str, "\n", -1);
        for (char **command = commands; *command; command++) {
            bool certain = false;
            MakeGoal *goal = read_link(makefile, rule, *command, &certain);
            if (certain)
                return goal;
            if (goal)
                g_ptr_array_add(guesses, goal);
        }
    }
    return alone && guesses->len == 1 ? g_ptr_array_steal_index(guesses, 0) : NULL;
}

static void read_other_rules(Makefile *makefile, MakeGoal *goal) {
    EACH (Rule, rule, makefile->rules) {
        g_autofree char *target = rule_target(makefile, rule);
        goal->generates |= rule->recipe->len && *target != '.' && is_source_name(target);
        if (g_str_has_suffix(target, ".o"))
            g_ptr_array_extend_and_steal(goal->words,
                                         rule_words(makefile, rule->recipe->str, target));
    }
}

static char *find_obstacle(const GPtrArray *words) {
    static GRegex *pin, *place;
    EACH (char, word, words) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(text_regex(&pin, "(?:sm|compute)_(\\d{2,3})"), word, 0, &match)) {
            g_autofree char *digits = g_match_info_fetch(match, 1);
            long target = strtol(digits, NULL, 10);
            if (target < OLDEST_TARGET || target > NEWEST_TARGET || strstr(word, "code="))
                return g_strdup_printf("pins the target sm_%s", digits);
        }
        if (g_regex_match(text_regex(&place, "^(-[IL])?(/(usr/local|opt|home)/|\\$[({]\\w+[)}]/)"),
                          word, 0, NULL))
            return g_strdup_printf("is tied to one toolkit by %s", word);
    }
    return NULL;
}

MakeGoal *makefile_goal(const char *text, const char *source, bool alone) {
    if (strlen(text) > LONGEST_MAKEFILE || !strstr(text, "nvcc"))
        return NULL;
    g_autoptr(GHashTable) variables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(rule_free);
    g_autofree char *stem = g_path_get_basename(source);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Makefile makefile = {variables, rules, EXPANSION_BUDGET, source, stem};
    read_lines(&makefile, valid);
    MakeGoal *goal = find_goal(&makefile, alone);
    if (goal) {
        read_other_rules(&makefile, goal);
        goal->obstacle = find_obstacle(goal->words);
    }
    return goal;
}

void make_goal_free(MakeGoal *goal) {
    g_free(goal->target);
    g_free(goal->output);
    g_ptr_array_unref(goal->words);
    g_free(goal->obstacle);
    g_free(goal);
}
