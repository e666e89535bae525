#include "plan/plan.h"

#include "base/each.h"
#include "lesson/link.h"
#include "lesson/suites.h"
#include "plan/commands.h"

#include <string.h>

Plan *plan_new(Lesson *lesson, const Site *site) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.lesson = lesson,
                   .site = *site,
                   .program = program_new(false),
                   .build = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                   .borrowed = g_ptr_array_new_with_free_func(g_free),
                   .named = g_ptr_array_new(),
                   .made = g_ptr_array_new_with_free_func(g_free),
                   .mentioned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .build_files =
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
                   .inputs = g_ptr_array_new()};
    return plan;
}

void plan_free(Plan *plan) {
    program_free(plan->program);
    g_ptr_array_unref(plan->build);
    g_strfreev(plan->run);
    g_free(plan->output);
    g_ptr_array_unref(plan->borrowed);
    g_ptr_array_unref(plan->named);
    g_ptr_array_unref(plan->made);
    g_hash_table_unref(plan->mentioned);
    g_ptr_array_unref(plan->inputs);
    g_clear_pointer(&plan->modules, modules_free);
    g_clear_pointer(&plan->own_files, g_ptr_array_unref);
    g_clear_pointer(&plan->cmake, cmake_recipe_free);
    g_hash_table_unref(plan->build_files);
    g_free(plan);
}

void plan_extend_include_path(Plan *plan, const GPtrArray *words) {
    g_autoptr(GPtrArray) lists = option_values(words, "-I", "--include-path");
    g_ptr_array_extend_and_steal(lists, option_values(words, "-isystem", "--system-include"));
    EACH (char, list, lists) {
        g_auto(GStrv) paths = g_strsplit(list, ",", -1);
        for (char **path = paths; *path; path++) {
            Node *folder = node_find(plan->site.folder, *path);
            if (folder && folder->folder)
                g_ptr_array_add(plan->program->include_path, folder);
        }
    }
}

/* The program that a stated run command starts, else the source's stem. */
static char *output_name(const Plan *plan) {
    const char *started = plan->run && g_str_has_prefix(*plan->run, "./") ? *plan->run + 2 : "";
    Node *existing = node_find_file(plan->site.folder, started);
    if (*started && !strchr(started, '/') &&
        !(existing && (node_is_script(existing) || g_str_has_prefix(node_text(existing), "#!"))))
        return g_strdup(started);
    g_autofree char *stem = g_strdelimit(node_stem(plan->site.main), "$`\"\\,\n", '_');
    if (*stem == '-')
        *stem = '_';
    const Node *namesake = node_find(plan->site.folder, stem);
    bool taken = namesake && namesake->folder;
    /* "day23/table.txt" needs the name day23 for a link. */
    EACH (char, literal, node_scan(plan->site.main)->strings)
        taken |= g_str_equal(stem, plan->site.folder->name) && g_str_has_prefix(literal, stem) &&
                 literal[strlen(stem)] == '/';
    return g_strconcat(stem, taken ? ".out" : "", NULL);
}

void plan_find_sources(Plan *plan) {
    if (plan->output)
        return;
    plan->output = output_name(plan);
    plan->program->searches = true;
    program_add_unit(plan->program, plan->site.main);
    suite_add_runner(plan->program);
    program_link(plan->program, plan->site.files);
}
