/* A build for a program that names none: its folder's Makefile, or one made from its sources. */
#include "lesson/draft.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/commands.h"
#include "lesson/flags.h"
#include "lesson/link.h"
#include "lesson/makefile.h"

#include <string.h>

static void add_command(Draft *draft, GPtrArray *words) {
    g_ptr_array_add(words, NULL);
    g_ptr_array_add(draft->build, g_ptr_array_steal(words, NULL));
}

static MakeGoal *read_makefile(const Draft *draft) {
    g_autofree char *source = node_path_from(draft->main, draft->folder);
    EACH (Node, file, node_children(draft->folder))
        if (word_listed("GNUmakefile makefile Makefile", file->name) && !file->folder)
            return makefile_goal(node_text(file), source, draft->alone);
    return NULL;
}

static MakeGoal *find_make_goal(const Draft *draft) {
    static GRegex *old_dialect, *templates;
    MakeGoal *goal = read_makefile(draft);
    if (!goal || !program_foreign(draft->program, text_regex(&templates, "^(thrust|cub|cuda)/")))
        return goal;
    EACH (char, word, goal->words)
        if (!goal->obstacle &&
            g_regex_match(text_regex(&old_dialect, "^--?std=c\\+\\+(03|11|14)$"), word, 0, NULL))
            goal->obstacle = g_strdup_printf("has %s, which Thrust and CUB now refuse", word);
    return goal;
}

static void build_with_make(Draft *draft, const MakeGoal *goal) {
    g_ptr_array_add(draft->build, g_strdupv((char *[]){"make", goal->target, NULL}));
    draft->opaque = true;
    g_free(draft->output);
    draft->output = g_strdup(goal->output);
    reasons_add(draft->lesson->reasons, "its Makefile builds it as %s", goal->output);
}

/* Those that change what the program is, rather than where it is built or for which card. */
static void borrow_flags(Draft *draft, const MakeGoal *goal, GPtrArray *flags) {
    static GRegex *portable;
    EACH (char, word, goal->words) {
        if (!g_regex_match(text_regex(&portable, "^(-D\\w+(=[\\w.+-]*)?|--?use_fast_math|-rdc=true|"
                                                 "--?maxrregcount=\\d+|--?fmad=\\w+|"
                                                 "--?default-stream=\\S+)$"),
                           word, 0, NULL))
            continue;
        flags_add(flags, word);
        reasons_add(draft->lesson->reasons, "%s: its Makefile has it", word);
    }
}

static void add_include_flags(const Draft *draft, GPtrArray *words) {
    EACH (Node, folder, draft->program->include_path) {
        g_autofree char *path = draft_path_to(draft, folder);
        g_ptr_array_add(words, g_strconcat("-I", path, NULL));
    }
}

/* The spare .cu file whose name starts that of the module. */
static Node *module_source(const Draft *draft, const char *module) {
    EACH (Node, file, draft->files) {
        g_autofree char *stem = node_stem(file);
        if (node_has_extension(file, "cu") && g_str_has_prefix(module, stem) &&
            !g_ptr_array_find(draft->program->units, file, NULL) && !node_scan(file)->has_main)
            return file;
    }
    return NULL;
}

/* A driver API program loads kernels that were compiled apart. */
static void build_modules(Draft *draft) {
    static GRegex *module;
    g_autoptr(GHashTable) built = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, literal, node_scan(draft->main)->strings) {
        Node *source = g_regex_match(text_regex(&module, "^\\w[\\w.-]*\\.(fatbin|cubin|ptx)$"),
                                     literal, 0, NULL)
                           ? module_source(draft, literal)
                           : NULL;
        if (!source || !g_hash_table_add(built, literal))
            continue;
        program_add_source(draft->program, source);
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *start =
            g_strdup_printf("nvcc -arch=native -%s -o %s", strrchr(literal, '.') + 1, literal);
        flags_add(words, start);
        add_include_flags(draft, words);
        g_ptr_array_add(words, draft_path_to(draft, source));
        add_command(draft, words);
        reasons_add(draft->lesson->reasons, "%s is compiled apart: the program loads %s",
                    source->name, literal);
    }
}

void draft_infer_build(Draft *draft) {
    Program *program = draft->program;
    program->searches = true;
    program_add_unit(program, draft->main);
    bool device_code_crosses = program_link(program, draft->files);
    g_autoptr(MakeGoal) goal = find_make_goal(draft);
    if (goal && (!goal->obstacle || goal->generates)) {
        build_with_make(draft, goal);
        return;
    }
    if (goal)
        reasons_add(draft->lesson->reasons, "its Makefile is not used: it %s", goal->obstacle);
    else
        reasons_add(draft->lesson->reasons, "%s has main, and no Build line", draft->main->name);
    draft_note_program_spelling(draft);
    build_modules(draft);

    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    flags_add(words, "nvcc");
    flags_for_compiling(program, device_code_crosses, words);
    if (goal)
        borrow_flags(draft, goal, words);
    add_include_flags(draft, words);
    flags_add(words, "-o");
    g_ptr_array_add(words, g_strdup(draft->output));
    EACH (Node, unit, program->units)
        g_ptr_array_add(words, draft_path_to(draft, unit));
    flags_for_linking(program, words);
    add_command(draft, words);
    EACH (char, reason, program->reasons)
        reasons_add(draft->lesson->reasons, "%s", reason);
}
