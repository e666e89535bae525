/* Building with the Makefile in a lesson's folder. */
#include "plan/planners.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "plan/makefile.h"

static MakeGoal *read_makefile(const Plan *plan) {
    g_autofree char *source = node_path_from(plan->site.main, plan->site.folder);
    EACH (Node, file, node_children(plan->site.folder))
        if (word_listed("GNUmakefile makefile Makefile", file->name) && !file->folder)
            return makefile_goal(node_text(file), source, plan->site.alone);
    return NULL;
}

static MakeGoal *find_make_goal(const Plan *plan) {
    static GRegex *old_dialect, *templates;
    MakeGoal *goal = read_makefile(plan);
    if (!goal ||
        !program_external_header(plan->program, text_regex(&templates, "^(thrust|cub|cuda)/")))
        return goal;
    EACH (char, word, goal->words)
        if (!goal->obstacle &&
            g_regex_match(text_regex(&old_dialect, "^--?std=c\\+\\+(03|11|14)$"), word, 0, NULL))
            goal->obstacle = g_strdup_printf("has %s, which Thrust and CUB now refuse", word);
    return goal;
}

static void build_with_make(Plan *plan, const MakeGoal *goal) {
    g_ptr_array_add(plan->build, g_strdupv((char *[]){"make", goal->target, NULL}));
    plan->opaque = true;
    g_free(plan->output);
    plan->output = g_strdup(goal->output);
    reasons_add(plan->lesson->reasons, "its Makefile builds it as %s", goal->output);
}

bool plan_make_build(Plan *plan) {
    if (!plan->site.main)
        return false;
    plan_find_sources(plan);
    g_autoptr(MakeGoal) goal = find_make_goal(plan);
    if (!goal)
        return false;
    if (!goal->obstacle || goal->generates) {
        build_with_make(plan, goal);
        return true;
    }
    reasons_add(plan->lesson->reasons, "its Makefile is not used: it %s", goal->obstacle);
    plan->rejected_file = "Makefile";
    plan->rejected_words = g_ptr_array_ref(goal->words);
    return false;
}
