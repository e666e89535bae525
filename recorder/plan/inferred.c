/* A build that is worked out from a program's sources. */
#include "plan/planners.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/checkout.h"
#include "plan/flags.h"
#include "plan/paths.h"

#include <string.h>

static void add_command(Plan *plan, GPtrArray *words) {
    g_ptr_array_add(words, NULL);
    g_ptr_array_add(plan->build, g_ptr_array_steal(words, NULL));
}

static void add_include_flags(const Plan *plan, GPtrArray *words) {
    EACH (Node, folder, plan->program->include_path) {
        g_autofree char *path = paths_to(plan, folder);
        g_ptr_array_add(words, g_strconcat("-I", path, NULL));
    }
}

/* The spare .cu file whose name starts that of the module. */
static Node *module_source(const Plan *plan, const char *module) {
    EACH (Node, file, plan->site.files) {
        g_autofree char *stem = node_stem(file);
        if (node_has_extension(file, "cu") && g_str_has_prefix(module, stem) &&
            !g_ptr_array_find(plan->program->units, file, NULL) && !node_scan(file)->has_main)
            return file;
    }
    return NULL;
}

/* A driver API program loads kernels that were compiled apart. */
static void build_modules(Plan *plan) {
    static GRegex *module;
    g_autoptr(GHashTable) built = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, path, node_scan(plan->site.main)->strings) {
        char *literal = checkout_own_name(plan, path);
        Node *source = text_matches(&module, "^\\w[\\w.-]*\\.(fatbin|cubin|ptx)$", literal)
                           ? module_source(plan, literal)
                           : NULL;
        if (!source || !g_hash_table_add(built, literal))
            continue;
        program_add_source(plan->program, source);
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *start =
            g_strdup_printf("nvcc -arch=native -%s -o %s", strrchr(literal, '.') + 1, literal);
        flags_add(words, start);
        add_include_flags(plan, words);
        g_ptr_array_add(words, paths_to(plan, source));
        add_command(plan, words);
        reasons_add(plan->lesson->reasons, "%s is compiled apart: the program loads %s",
                    source->name, literal);
    }
}

static void build_program(Plan *plan) {
    Program *program = plan->program;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    flags_add(words, "nvcc");
    flags_for_compiling(program, words);
    EACH (char, flag, plan->borrowed) {
        flags_add(words, flag);
        reasons_add(plan->lesson->reasons, "%s: its Makefile has it", flag);
    }
    add_include_flags(plan, words);
    flags_add(words, "-o");
    g_ptr_array_add(words, g_strdup(plan->output));
    EACH (Node, unit, program->units)
        g_ptr_array_add(words, paths_to(plan, unit));
    flags_for_linking(program, words);
    add_command(plan, words);
    EACH (char, reason, program->reasons)
        reasons_add(plan->lesson->reasons, "%s", reason);
}

bool plan_inferred_build(Plan *plan) {
    if (!plan->site.main)
        return false;
    plan_find_sources(plan);
    reasons_add(plan->lesson->reasons, "%s has %s, and no Build line", plan->site.main->name,
                node_scan(plan->site.main)->has_main ? "main" : "test cases");
    paths_note_program_mentions(plan);
    build_modules(plan);
    build_program(plan);
    return true;
}

bool plan_compile_only(Plan *plan) {
    Node *kernels = plan->site.kernels;
    if (!kernels)
        return false;
    reasons_add(plan->lesson->reasons, "%s has kernels and no main, so it is only compiled",
                kernels->name);
    plan->program->searches = true;
    program_add_unit(plan->program, kernels);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    flags_add(words, "nvcc");
    flags_for_compiling(plan->program, words);
    add_include_flags(plan, words);
    flags_add(words, "-c -o kernels.o");
    g_ptr_array_add(words, paths_to(plan, kernels));
    add_command(plan, words);
    plan->run = g_new0(char *, 1);
    EACH (char, reason, plan->program->reasons)
        reasons_add(plan->lesson->reasons, "%s", reason);
    return true;
}
