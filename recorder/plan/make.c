/* Building as the Makefile in a lesson's folder, or in one above, says. */
#include "plan/planners.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/commands.h"
#include "plan/flags.h"
#include "plan/make_ask.h"
#include "plan/make_commands.h"
#include "plan/paths.h"
#include "plan/renamed.h"

#include <string.h>

enum { MOST_GOALS = 200 };

/* The steps that lead to one program. It borrows from the answer. */
typedef struct {
    const MakeAnswer *answer;
    const MakeStep *link;
    GPtrArray *steps;   /* MakeStep, in order */
    GHashTable *needed; /* the paths that they read, and their rules' prerequisites */
    GPtrArray *units;   /* char *: the sources that they compile */
} Chain;

static void chain_free(Chain *chain) {
    g_ptr_array_unref(chain->steps);
    g_hash_table_unref(chain->needed);
    g_ptr_array_unref(chain->units);
    g_free(chain);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

static void need_target(Chain *chain, char *target) {
    const GPtrArray *prerequisites = g_hash_table_lookup(chain->answer->prerequisites, target);
    if (g_hash_table_add(chain->needed, target) && prerequisites)
        EACH (char, prerequisite, prerequisites)
            need_target(chain, prerequisite);
}

static bool has_path(const GPtrArray *paths, const char *path) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)paths, path, g_str_equal, NULL);
}

/* Whether a step of the chain reads this file, by its path or as a library. */
static bool is_read(const Chain *chain, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    g_autofree char *library =
        g_str_has_prefix(name, "lib")
            ? g_strdup_printf("-l%.*s", (int)strcspn(name + 3, "."), name + 3)
            : g_strdup("");
    EACH (const MakeStep, step, chain->steps) {
        if (has_path(step->outputs, path) && step->kind >= STEP_COMPILE)
            return false; /* it is made again before that */
        if (has_path(step->inputs, path) || has_path(step->words, library))
            return true;
    }
    return false;
}

static bool uses_a_program(const MakeAnswer *answer, const MakeStep *step) {
    EACH (const MakeStep, link, answer->steps)
        if (link->kind == STEP_LINK && has_path(step->inputs, link->outputs->pdata[0]))
            return true;
    return false;
}

/* `mentioned` has the names in the program's includes and literals, or is NULL. */
static bool is_needed(const Chain *chain, const MakeStep *step, GHashTable *mentioned) {
    EACH (char, output, step->outputs)
        if (is_read(chain, output) ||
            (mentioned && step->kind != STEP_LINK && !uses_a_program(chain->answer, step) &&
             g_hash_table_contains(mentioned, strrchr(output, '/') + 1)) ||
            (step->kind == STEP_OTHER && g_hash_table_contains(chain->needed, output)))
            return true;
    /* A script need not say what it writes, so its rule decides. */
    return step->kind <= STEP_FOLDERS && g_hash_table_contains(chain->needed, step->target) &&
           (!uses_a_program(chain->answer, step) || strchr(strrchr(step->target, '/'), '.'));
}

static Chain *chain_to(const MakeAnswer *answer, const MakeStep *link, GHashTable *mentioned) {
    Chain *chain = g_new(Chain, 1);
    *chain = (Chain){answer, link, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal),
                     g_ptr_array_new()};
    for (guint i = answer->steps->len; i-- > 0;) {
        MakeStep *step = answer->steps->pdata[i];
        if (step != link && !is_needed(chain, step, mentioned))
            continue;
        g_ptr_array_insert(chain->steps, 0, step);
        need_target(chain, step->target);
        EACH (char, input, step->inputs) {
            need_target(chain, input);
            if (step->kind >= STEP_COMPILE && command_word_is_unit(input) &&
                !has_path(chain->units, input))
                g_ptr_array_add(chain->units, input);
        }
    }
    return chain;
}

/* The one source that the chain compiles though it is neither there nor made; else NULL. */
static const char *absent_unit(const Chain *chain, Tree *tree) {
    const char *absent = NULL;
    EACH (char, unit, chain->units) {
        bool there = tree_find(tree, unit);
        EACH (const MakeStep, step, chain->steps)
            there |= g_str_equal(step->target, unit) || has_path(step->outputs, unit);
        if (!there && absent)
            return NULL;
        absent = there ? absent : unit;
    }
    return absent;
}

/* A $(wildcard *.cu) that takes in a second main was written before that program. */
static bool is_sound(const Plan *plan, const Chain *chain, Node *makefile) {
    EACH (Node, other, plan->site.mains) {
        g_autofree char *stem = node_stem(other);
        if (other != plan->site.main && has_path(chain->units, other->path) &&
            !strstr(node_text(makefile), stem))
            return false;
    }
    EACH (const MakeStep, step, chain->steps)
        if (make_step_uses_cuda(step))
            return true;
    return false;
}

/* Whether it makes the program that the run command starts, or that is named after the source. */
static bool is_wanted(const Plan *plan, const MakeStep *link) {
    g_autofree char *name =
        g_path_get_basename(plan->run && strchr(*plan->run, '/') ? *plan->run : plan->output);
    return g_str_equal(strrchr(link->outputs->pdata[0], '/') + 1, name);
}

/* The chain that compiles `main`; for NULL, one whose source in the lesson's folder is absent. */
static Chain *find_chain(const Plan *plan, Node *makefile, const MakeAnswer *answer,
                         const char *main) {
    Chain *best = NULL;
    EACH (const MakeStep, link, answer->steps) {
        g_autoptr(Chain) chain = link->kind == STEP_LINK ? chain_to(answer, link, NULL) : NULL;
        const char *absent = chain ? absent_unit(chain, makefile->tree) : NULL;
        g_autofree char *folder = absent ? g_path_get_dirname(absent) : NULL;
        if (!chain ||
            !(main ? has_path(chain->units, main)
                   : !g_strcmp0(folder, plan->site.main->parent->path)) ||
            !is_sound(plan, chain, makefile))
            continue;
        if (!best || is_wanted(plan, link)) {
            g_clear_pointer(&best, chain_free);
            best = chain_to(answer, link, plan->mentioned);
        }
    }
    return best;
}

/* The goal by which a pattern rule such as "bin/%: src/%.cu" leads from this source, or NULL. */
static char *goal_by_pattern(const MakeRule *rule, const char *source) {
    g_autofree char *first = g_strndup(rule->prerequisites, strcspn(rule->prerequisites, " "));
    g_auto(GStrv) ends = g_strsplit(first, "%", 2);
    if (g_strv_length(ends) != 2 || !*ends[1] || strlen(source) < strlen(first) ||
        !g_str_has_prefix(source, ends[0]) || !g_str_has_suffix(source, ends[1]))
        return NULL;
    g_autofree char *stem = g_strndup(source + strlen(ends[0]), strlen(source) - strlen(first) + 1);
    GString *goal = g_string_new(rule->target);
    g_string_replace(goal, "%", stem, 1);
    return g_string_free(goal, FALSE);
}

/* The goals that may link a program, with those that name its source first. A dry run of a goal
 * such as `clean` or `install` is not asked for, since it may still run some of its lines. */
static GPtrArray *other_goals(const Plan *plan, const Node *makefile, const MakeAnswer *answer) {
    static GRegex *compiles, *other;
    g_autofree char *source = node_path_from(plan->site.main, makefile->parent);
    GPtrArray *goals = g_ptr_array_new_with_free_func(g_free);
    int sure = 0;
    EACH (const MakeRule, rule, answer->rules) {
        bool pattern = strchr(rule->target, '%');
        g_autofree char *goal = pattern ? goal_by_pattern(rule, source) : g_strdup(rule->target);
        if (!goal ||
            !g_regex_match(
                text_regex(&compiles,
                           "(?i)nvcc|g\\+\\+|\\$[({]\\w*(?:CC|CXX|LD|LINK|COMPILE|CUDA)"),
                rule->recipe->str, 0, NULL) ||
            g_regex_match(
                text_regex(
                    &other,
                    "^[-./]|=|\\.(?:o|d|a|so|ptx|cubin|fatbin)$|clean|install|deploy|publish"),
                goal, 0, NULL))
            continue;
        bool names = strstr(rule->prerequisites, source) || strstr(rule->recipe->str, source);
        g_ptr_array_insert(goals, names || pattern ? sure++ : -1, g_steal_pointer(&goal));
    }
    g_ptr_array_set_size(goals, (int)MIN(goals->len, MOST_GOALS));
    return goals;
}

/* Where make misses a file, it is asked again as if that were there: "old.cu" for "old.o" or "old".
 */
static const MakeAnswer *ask_with_stand_in(const Plan *plan, Node *makefile, char **arguments) {
    const MakeAnswer *answer = make_ask(makefile, arguments, NULL);
    if (!answer->missing)
        return answer;
    const Node *main = plan->site.main;
    g_autofree char *name = g_path_get_basename(answer->missing);
    bool made =
        !strchr(name, '.') || g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".out");
    name[strcspn(name, ".")] = '\0';
    g_autofree char *path =
        made ? g_strconcat(main->parent->path, "/", name, strrchr(main->name, '.'), NULL)
             : g_strdup(answer->missing);
    return !tree_find(main->tree, path) &&
                   node_is_within(tree_nearest(main->tree, path), plan->site.folder)
               ? make_ask(makefile, arguments, path)
               : answer;
}

static Chain *find_chain_of_absent_source(const Plan *plan, Node *makefile, char **arguments) {
    const MakeAnswer *answer = ask_with_stand_in(plan, makefile, arguments);
    g_autoptr(Chain) chain = find_chain(plan, makefile, answer, plan->site.main->path);
    if (chain)
        return absent_unit(chain, makefile->tree) ? NULL : g_steal_pointer(&chain);
    chain = find_chain(plan, makefile, answer, NULL);
    EACH (Node, other, plan->site.mains) {
        g_autoptr(Chain) own = chain && other != plan->site.main
                                   ? find_chain(plan, makefile, answer, other->path)
                                   : NULL;
        if (chain && other != plan->site.main && (!own || own->link == chain->link))
            return NULL; /* it could as well be that one's */
    }
    return g_steal_pointer(&chain);
}

/* A pattern rule fits any source, also one that needs more sources or libraries than it gives. */
static bool fits_by_chance(const Plan *plan, const MakeAnswer *first, const Chain *chain) {
    EACH (const MakeRule, rule, first->rules)
        if (g_str_equal(rule->target, chain->link->goal))
            return false;
    EACH (Node, unit, plan->program->units)
        if (!has_path(chain->units, unit->path))
            return true;
    g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
    flags_for_linking(plan->program, libraries);
    return libraries->len && !has_path(chain->link->words, libraries->pdata[0]);
}

static Chain *ask_for_chain(const Plan *plan, Node *makefile, char **arguments) {
    const MakeAnswer *answer = make_ask(makefile, arguments, NULL), *first = answer;
    Chain *chain = find_chain(plan, makefile, first, plan->site.main->path);
    g_autoptr(GPtrArray) goals =
        *arguments ? g_ptr_array_new() : other_goals(plan, makefile, first);
    EACH (char, goal, goals) {
        if (answer->unasked || (chain && (!plan->run || is_wanted(plan, chain->link))))
            break;
        answer = make_ask(makefile, (char *[]){goal, NULL}, NULL);
        g_autoptr(Chain) other = find_chain(plan, makefile, answer, plan->site.main->path);
        if (other && (!chain || is_wanted(plan, other->link)) &&
            !fits_by_chance(plan, first, other)) {
            g_clear_pointer(&chain, chain_free);
            chain = g_steal_pointer(&other);
        }
    }
    return chain ? chain : find_chain_of_absent_source(plan, makefile, arguments);
}

/* Whether the program needs a file that comes from $(shell ...), and so from no step. */
static bool needs_make_itself(const Plan *plan, const Chain *chain) {
    EACH (Include, include, plan->program->external_headers)
        if (g_hash_table_contains(chain->answer->unseen, include->name))
            return true;
    return false;
}

static void name_input(Plan *plan, const char *path) {
    Node *file = tree_find(plan->site.folder->tree, path);
    if (file && !file->folder && !node_has_extension(file, "o d") &&
        !g_ptr_array_find(plan->site.mains, file, NULL))
        g_ptr_array_add(plan->named, file);
}

static void build_chain(Plan *plan, Node *makefile, const Chain *chain, char **stated) {
    g_autofree char *wanted = g_strdup(plan->output);
    g_autofree char *shown = node_path_from(makefile, plan->site.folder);
    plan->opaque = makefile->parent == plan->site.folder;
    plan->written = g_strdupv(stated ? stated : (char *[]){"make", chain->link->goal, NULL});
    g_ptr_array_set_size(plan->build, 0);
    make_commands_add(plan, chain->steps, chain->link);
    reasons_add(plan->lesson->reasons, "%s builds it as %s", shown, plan->output);
    plan_replace_absent_source(plan, shown);
    if (plan->opaque && needs_make_itself(plan, chain)) {
        g_ptr_array_set_size(plan->build, 0);
        g_ptr_array_add(plan->build, g_strdupv(plan->written));
        reasons_add(plan->lesson->reasons,
                    "make itself is run: it writes a header while it reads %s", shown);
    }
    /* A Run line may have been written for another name than the Makefile's. */
    if (plan->run && g_str_has_prefix(*plan->run, "./") && g_str_equal(*plan->run + 2, wanted) &&
        !g_str_equal(wanted, plan->output))
        g_ptr_array_add(plan->build, g_strdupv((char *[]){"cp", plan->output, wanted, NULL}));
    EACH (char, path, chain->answer->makefiles)
        name_input(plan, path);
    GHashTableIter needed;
    g_hash_table_iter_init(&needed, chain->needed);
    for (void *path; g_hash_table_iter_next(&needed, &path, NULL);)
        if (!g_hash_table_contains(chain->answer->prerequisites, path))
            name_input(plan, path);
}

/* In make's own order. One that has nothing to do with CUDA is not worth asking. */
static Node *makefile_in(Node *folder) {
    static GRegex *relevant;
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    Node *file = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !file; i++)
        file = node_find_file(folder, names[i]);
    return file && g_regex_match(
                       text_regex(
                           &relevant,
                           "(?im)nvcc|cuda|\\.cu\\b|^\\s*[-s]?include\\s|\\bmake\\W+-C|\\$.MAKE\\b"),
                       node_text(file), 0, NULL)
               ? file
               : NULL;
}

bool plan_stated_make(Plan *plan) {
    char **stated = plan->build->len == 1 ? plan->build->pdata[0] : NULL;
    Node *makefile = stated && g_str_equal(*stated, "make") ? makefile_in(plan->site.folder) : NULL;
    if (!makefile)
        return false;
    plan_find_sources(plan);
    paths_note_program_mentions(plan);
    g_autoptr(Chain) chain = ask_for_chain(plan, makefile, stated + 1);
    if (chain)
        build_chain(plan, makefile, chain, stated);
    else
        g_clear_pointer(&plan->output, g_free);
    return chain;
}

bool plan_make_build(Plan *plan) {
    if (!plan->site.main)
        return false;
    const Node *above = tree_repository(plan->site.folder->tree)->parent;
    for (Node *folder = plan->site.folder; folder != above; folder = folder->parent) {
        Node *makefile = makefile_in(folder);
        if (!makefile)
            continue;
        plan_find_sources(plan);
        paths_note_program_mentions(plan);
        g_autoptr(Chain) chain = ask_for_chain(plan, makefile, (char *[]){NULL});
        if (chain) {
            build_chain(plan, makefile, chain, NULL);
            return true;
        }
        const MakeAnswer *answer = make_ask(makefile, (char *[]){NULL}, NULL);
        g_autofree char *shown = node_path_from(makefile, plan->site.folder);
        /* Another way to build would give it another identity than on other machines. */
        if (answer->unasked)
            return !lesson_refuse(plan->lesson, "%s: %s; mend that, or add a Build line", shown,
                                  answer->complaint);
        if (folder == plan->site.folder)
            reasons_add(plan->lesson->reasons, "%s is not used: %s", shown,
                        answer->complaint ? answer->complaint
                                          : "none of its commands links this program");
    }
    return false;
}
