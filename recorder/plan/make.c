/* Building with the Makefile in a lesson's folder, or in one above. */
#include "plan/planners.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "plan/commands.h"
#include "plan/flags.h"
#include "plan/make_ask.h"
#include "plan/paths.h"

#include <string.h>

#define PORTABLE                                                                                   \
    "-[Dl]\\w[\\w=.+-]*|--?use_fast_math|--?(rdc|maxrregcount|fmad|default-stream)=\\S+"

static bool has_path(GPtrArray *paths, const char *path) {
    return g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL);
}

/* For the default goal if `goal` is NULL. */
static const MakeAnswer *ask(Node *makefile, char *goal) {
    return make_ask(makefile, (char *[]){goal, NULL});
}

static bool is_wanted(const Plan *plan, const MakeStep *link) {
    g_autofree char *name =
        g_path_get_basename(plan->run && strchr(*plan->run, '/') ? *plan->run : plan->output);
    return g_str_equal(strrchr(link->path, '/') + 1, name);
}

/* The link that takes in this source. Of several, the one whose program the lesson runs. */
static const MakeStep *link_of(const Plan *plan, const MakeAnswer *answer, const Node *source) {
    g_autofree char *stem = node_stem(source);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(carriers, g_strdup(source->path));
    const MakeStep *link = NULL;
    EACH (const MakeStep, step, answer->steps) {
        bool takes = false;
        EACH (char, input, step->inputs)
            EACH (char, carrier, carriers)
                takes |= g_pattern_match_simple(input, carrier);
        if (takes && !step->program)
            g_ptr_array_add(carriers, g_str_equal(step->name, "a.out")
                                          ? g_strdup_printf("%s/%s.o", step->folder, stem)
                                          : g_strdup(step->path));
        else if (takes && (!link || is_wanted(plan, step)))
            link = step;
        else if (link && step->program && step->goal == link->goal && step->path == link->path &&
                 !takes && !strstr(step->command, ".cu"))
            link = NULL; /* the recipe goes on to put a CPU program in its place */
    }
    return link;
}

/* Asks for the targets whose recipes call a compiler, in the Makefile's order. Not for `clean` and
 * its like: a dry run may still run some of their lines. */
static const MakeAnswer *ask_other_goals(const Plan *plan, Node *makefile) {
    static GRegex *rule;
    text_regex(&rule,
               "(?m)^(?![-./]|\\S*(?:clean|install|deploy|publish|\\.[od]:))([^\\s#:=]+):.*\\n"
               "(?:#.*\\n)*#  recipe to execute \\(from .* (\\d+)\\):\\n(?:.+\\n)*?.*"
               "(?i:nvcc|g\\+\\+|\\$[({]\\w*(?:CC|CXX|LD|LINK|COMPILE|CUDA))");
    g_autofree char *stem = node_stem(plan->site.main);
    g_autofree char *folder = node_path_from(plan->site.main->parent, makefile->parent);
    g_autofree char *path = g_build_filename(folder, stem, NULL);
    char *percents[] = {stem, plan->site.main->parent == makefile->parent ? NULL : path, folder,
                        NULL};
    GSList *numbered = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(rule, ask(makefile, "-pq")->printed, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *target = g_match_info_expand_references(match, "\\2 \\1", NULL);
        g_auto(GStrv) ends = g_strsplit(target, "%", 2);
        for (char **percent = percents; *percent; percent++)
            numbered = g_slist_insert_sorted(numbered, g_strjoinv(*percent, ends),
                                             (GCompareFunc)strverscmp);
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (GSList *each = numbered; each; each = each->next)
        g_strv_builder_add(words, strchr(each->data, ' ') + 1);
    g_slist_free_full(numbered, g_free);
    g_auto(GStrv) goals = g_strv_builder_end(words);
    return make_ask(makefile, goals);
}

/* A rule in a folder above may match the name of a program that it was never meant for. */
static bool suits(const Plan *plan, Node *makefile, const MakeStep *link) {
    const MakeAnswer *answer = ask(makefile, link->goal);
    bool complete = true;
    EACH (Node, unit, plan->program->units)
        complete &= has_path(answer->paths, unit->path);
    EACH (Node, folder, plan->program->include_path)
        complete &=
            has_path(answer->folders, folder->path) || has_path(answer->paths, folder->path);
    return complete || makefile->parent == plan->site.folder;
}

/* Whether an -I leads nowhere, and an inferred build finds headers that no -I leads to. */
static bool misses_headers(const Plan *plan, const MakeAnswer *answer) {
    EACH (Node, folder, plan->program->include_path)
        EACH (char, path, answer->folders)
            if (!tree_find(folder->tree, path) && !has_path(answer->folders, folder->path))
                return true;
    return false;
}

/* Whether a source with a main of its own is built for this link: into it, or as a tool that its
 * goal depends on. A $(wildcard *.cu) that takes in a second main was written before that one. */
static bool serves(const Plan *plan, Node *makefile, const MakeStep *link, const Node *source) {
    const MakeStep *own = link_of(plan, ask(makefile, link->goal), source);
    return own && (g_str_equal(own->path, link->path) ? !!strstr(node_text(makefile), source->name)
                                                      : !g_str_equal(own->goal, link->goal));
}

/* The files that make looks at, less other programs, and the headers that -I leads to. */
static void name_inputs(Plan *plan, Node *makefile, const MakeAnswer *answer,
                        const MakeStep *link) {
    Tree *tree = makefile->tree;
    g_autoptr(Program) program = program_new(false);
    EACH (char, path, answer->folders)
        if (tree_find(tree, path))
            g_ptr_array_add(program->include_path, tree_find(tree, path));
    EACH (char, path, answer->made)
        if (tree_holds(tree, path) && !g_str_equal(path, plan->site.main->path))
            g_ptr_array_add(plan->made, g_strdup(path));
    program_add_source(program, plan->site.main);
    EACH (char, path, answer->paths) {
        Node *file = tree_find(tree, path);
        if (!file || file->folder || node_has_extension(file, "o d md"))
            continue;
        bool has_main = g_ptr_array_find(plan->site.mains, file, NULL) ||
                        (node_has_extension(file, "cu") && node_scan(file)->has_main);
        if (has_main && !serves(plan, makefile, link, file))
            continue;
        if (node_is_source(file))
            program_add_source(program, file);
        else if (!node_is_within(file, plan->site.folder))
            g_ptr_array_add(plan->named, file);
    }
    EACH (Node, file, plan->site.files) /* those that only a shell's *.cu names */
        if (node_is_unit(file) && !node_scan(file)->has_main && link_of(plan, answer, file))
            program_add_source(program, file);
    g_ptr_array_extend(plan->named, program->sources, NULL, NULL);
}

/* The link's goal, or one on the way there that sets variables, as in "release: FLAGS += -O3". */
static char *goal_for(const Plan *plan, Node *makefile, const MakeAnswer *all,
                      const MakeStep *link) {
    static GRegex *setting;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&setting, "(?m)^(\\w[\\w-]*): \\w+ [:+]?= "),
                  ask(makefile, "-pq")->printed, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *goal = g_match_info_fetch(match, 1);
        g_autofree char *considered = g_strdup_printf("target file '%s'", goal);
        if (strstr(all->printed, considered) && link_of(plan, ask(makefile, goal), plan->site.main))
            return g_steal_pointer(&goal);
    }
    return g_strdup(link->goal);
}

/* Whether a step makes what the program needs: code that it names, data that it names and the
 * checkout lacks, or whatever a goal such as `config` writes before anything is compiled. */
static bool prepares(const Plan *plan, Node *makefile, const MakeStep *step, const MakeStep *link,
                     bool early) {
    static GRegex *code, *writes;
    const char *name = strrchr(step->path, '/') + 1;
    bool named = g_hash_table_contains(plan->mentioned, name);
    if (text_matches(&code, "\\.(h|hpp|cuh|ptx|cubin|fatbin|o|a|so)$", name))
        return named || strstr(link->command, name);
    bool file = strpbrk(step->name, "./");
    if (file ? !named || tree_find(makefile->tree, step->path) : !early || strstr(name, "clean"))
        return false;
    const MakeAnswer *alone = ask(makefile, step->goal);
    EACH (const MakeStep, part, alone->steps)
        if (part->command || has_path(alone->paths, link->path))
            return false;
    return file || text_matches(&writes, "(?m)^mkdir |> *[\\w.][\\w./]*\\.\\w|\\.(py|sh)(?!\\S)",
                                alone->printed);
}

/* Goals that the link's fails to ask for get a call of their own, so that their failure counts. */
static const MakeAnswer *call_make(Plan *plan, Node *makefile, const MakeAnswer *all,
                                   const MakeStep *link) {
    g_autofree char *goal = goal_for(plan, makefile, all, link);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool early = true;
    EACH (const MakeStep, step, all->steps) {
        early &= !step->command;
        if (step->goal && !has_path(ask(makefile, goal)->made, step->path) &&
            prepares(plan, makefile, step, link, early))
            g_strv_builder_add(words, step->goal);
    }
    g_auto(GStrv) first = g_strv_builder_end(words);
    g_autofree char *folder = node_path_from(makefile->parent, plan->site.folder);
    char *call[] = {"make", makefile->parent == plan->site.folder ? NULL : "-C", folder, NULL};
    if (*first)
        g_ptr_array_add(plan->build, command_joined(call, first));
    g_ptr_array_add(plan->build, command_joined(call, (char *[]){goal, NULL}));
    g_auto(GStrv) goals = command_joined(first, (char *[]){goal, NULL});
    return make_ask(makefile, goals);
}

/* `arguments` are a Build line's. With none, goals besides the default are tried too. */
static bool build_with_make(Plan *plan, Node *makefile, char **arguments) {
    Node *main = plan->site.main;
    plan_find_sources(plan);
    paths_note_program_mentions(plan);
    const MakeAnswer *answer = make_ask(makefile, arguments);
    const MakeStep *link = link_of(plan, answer, main);
    if (!plan->build->len && !answer->unasked && (!link || (plan->run && !is_wanted(plan, link)))) {
        const MakeAnswer *others = ask_other_goals(plan, makefile);
        const MakeStep *other = link_of(plan, others, main);
        if (other && (!link || is_wanted(plan, other)) && suits(plan, makefile, other))
            answer = others, link = other;
    }
    if (!link || *link->goal == '/' || (!plan->build->len && misses_headers(plan, answer)))
        return false;
    g_autofree char *shown = node_path_from(makefile, plan->site.folder), *wanted = plan->output;
    g_autofree char *way = node_path_from(main, makefile->parent);
    paths_note_mentions(plan, way);
    answer = plan->build->len ? answer : call_make(plan, makefile, answer, link);
    name_inputs(plan, makefile, answer, link);
    plan->output = g_str_equal(link->folder, plan->site.folder->path) && *link->name != '/'
                       ? g_strdup(link->name)
                       : paths_to_any(plan, link->path);
    reasons_add(plan->lesson->reasons, "%s builds it as %s", shown, plan->output);
    /* A Run line may have been written for another name than the Makefile's. */
    g_autofree char *path = g_build_filename(plan->site.folder->path, wanted, NULL);
    g_autofree char *call = g_strconcat("./", wanted, NULL);
    g_autofree char *run = plan->run ? g_strjoinv(" ", plan->run) : g_strdup("");
    if (word_listed(run, call) && !has_path(answer->paths, path))
        g_ptr_array_add(plan->build, g_strdupv((char *[]){"cp", plan->output, wanted, NULL}));
    return plan->opaque = plan->by_make = true;
}

/* An inferred build gets the flags that change what the program is, from commands whose source is
 * absent or comes from a shell. To see those, make is asked as if no file were missing. */
static void pass_over(Plan *plan, Node *makefile, const char *why) {
    static GRegex *source, *portable;
    char *lenient[] = {"--eval=%.cu:;", "--eval=.DEFAULT:;@:", "-o", (char *)makefile->name, NULL};
    g_auto(GStrv) lines = g_strsplit(make_ask(makefile, lenient)->printed, "\n", -1);
    reasons_add(plan->lesson->reasons, "%s is not used: %s", makefile->name,
                why ? why : "it lacks this program, or what that needs");
    for (char **line = lines; *line; line++) {
        g_autofree char *name =
            text_capture(&source, "nvcc\\s.*?([^\\s'\"]+\\.cu\\b|\\$\\S+)", *line);
        Node *file = name ? node_find_file(makefile->parent, name) : NULL;
        if (!name || (file && file != plan->site.main))
            continue;
        if (!file && !strpbrk(name, "$*"))
            reasons_add(plan->lesson->reasons,
                        "%s names %s, which is not there, so %s is built in its place",
                        makefile->name, name, plan->site.main->name);
        g_autoptr(GPtrArray) words = split_words(*line);
        EACH (char, word, words)
            if (text_matches(&portable, "^(" PORTABLE ")$", word))
                flags_add(plan->borrowed, word);
    }
}

/* In make's own order. One that has nothing to do with CUDA is not worth asking. */
static Node *makefile_in(Node *folder) {
    static GRegex *cuda;
    text_regex(&cuda, "(?im)nvcc|cuda|\\.cu\\b|^\\s*[-s]?include\\s|\\bmake\\W+-C|\\$.MAKE\\b");
    Node *file = node_find_file(folder, "GNUmakefile");
    file = file ? file : node_find_file(folder, "makefile");
    file = file ? file : node_find_file(folder, "Makefile");
    return file && g_regex_match(cuda, node_text(file), 0, NULL) ? file : NULL;
}

bool plan_stated_make(Plan *plan) {
    char **stated = plan->build->len == 1 ? plan->build->pdata[0] : NULL;
    Node *makefile = stated && g_str_equal(*stated, "make") ? makefile_in(plan->site.folder) : NULL;
    if (makefile && build_with_make(plan, makefile, stated + 1))
        return true;
    g_clear_pointer(&plan->output, g_free);
    return false;
}

bool plan_make_build(Plan *plan) {
    const Node *above = tree_repository(plan->site.folder->tree)->parent;
    for (Node *at = plan->site.folder; plan->site.main && at != above; at = at->parent) {
        Node *makefile = makefile_in(at);
        if (makefile && build_with_make(plan, makefile, (char *[]){NULL}))
            return true;
        const MakeAnswer *answer = makefile ? ask(makefile, NULL) : NULL;
        /* Another way to build would give it another identity than on other machines. */
        if (answer && answer->unasked)
            return !lesson_refuse(plan->lesson, "%s: %s; mend that, or add a Build line",
                                  makefile->name, answer->complaint);
        if (answer && (at == plan->site.folder || link_of(plan, answer, plan->site.main)))
            pass_over(plan, makefile, answer->complaint);
    }
    return false;
}
