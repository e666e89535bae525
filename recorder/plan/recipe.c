#include "plan/recipe.h"

#include "base/each.h"
#include "lesson/identity.h"
#include "plan/atomics.h"
#include "plan/checkout.h"
#include "plan/commands.h"
#include "plan/paths.h"
#include "plan/python.h"

#include <string.h>

static bool check_size(Plan *plan) {
    gint64 total = 0;
    const Node *largest = NULL;
    EACH (Node, input, plan->inputs) {
        total += input->size;
        if (!largest || input->size > largest->size)
            largest = input;
    }
    if (plan->inputs->len > LESSON_FILE_LIMIT)
        return lesson_refuse(plan->lesson, "it has over %d files, the limit for a lesson",
                             LESSON_FILE_LIMIT);
    if (largest && total > LESSON_SIZE_LIMIT)
        return lesson_refuse(
            plan->lesson,
            "its files are over %d MiB, the limit for a lesson; the largest is %s. "
            "Keep large data outside the course, and name it by its absolute path",
            LESSON_MIB_LIMIT, largest->name);
    return true;
}

static SourceFile *source_file_of(Plan *plan, Node *input, const Node *top) {
    g_autofree char *path = paths_from(plan, input, top);
    GBytes *content = node_content(input);
    if (input->unreadable || !g_utf8_validate(path, -1, NULL)) {
        g_autofree char *shown = node_path_from(input, plan->site.folder);
        lesson_refuse(plan->lesson, "%s: %s", shown,
                      input->unreadable ? input->unreadable : "its path is not UTF-8; rename it");
        return NULL;
    }
    /* Some file systems call every file executable, which must not change an identity. */
    bool runnable = g_str_has_prefix(node_text(input), "#!") ||
                    g_str_has_prefix(node_text(input), "\177ELF") ||
                    node_has_extension(input, "sh") ||
                    (*plan->run && g_str_has_suffix(*plan->run, input->name));
    g_autoptr(GBytes) canonical = plan_python_content(plan, input);
    if (canonical)
        return source_file_new(path, canonical,
                               *plan->run && g_str_has_suffix(*plan->run, input->name));
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){.path = g_steal_pointer(&path),
                         .hash = g_strdup(node_hash(input)),
                         .executable = input->executable && runnable,
                         .content = g_bytes_ref(content)};
    GBytes *rewritten = g_hash_table_lookup(plan->build_files, input);
    if (rewritten && rewritten != content) {
        SourceFile *in_its_place = source_file_new(file->path, rewritten, false);
        source_file_free(file);
        return in_its_place;
    }
    if (input->header) {
        file->stamp_after_line = input->header->stamp_after_line;
        file->stamp_lines = input->header->stamp_lines;
    }
    return file;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp((*(SourceFile *const *)a)->path, (*(SourceFile *const *)b)->path);
}

static bool needs_nvcc(const Plan *plan) {
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    EACH (char, word, words)
        if (is_nvcc(word))
            return true;
    EACH (Node, input, plan->inputs)
        if (plan->opaque && node_has_extension(input, "cu"))
            return true;
    return plan->by_make;
}

Recipe *plan_recipe(Plan *plan) {
    if (!check_size(plan))
        return NULL;
    const Node *top = checkout_top(plan);
    g_autoptr(Recipe) recipe = recipe_new();
    EACH (Node, input, plan->inputs) {
        SourceFile *file = source_file_of(plan, input, top);
        if (!file)
            return NULL;
        g_ptr_array_add(recipe->files, file);
    }
    g_ptr_array_sort(recipe->files, compare_paths);
    recipe->cmake = g_steal_pointer(&plan->cmake);
    EACH (char *, command, plan->build)
        g_ptr_array_add(recipe->cmake ? recipe->cmake->inferred : recipe->build,
                        g_strdupv(command));
    if (recipe->cmake)
        cmake_recipe_commands(recipe->cmake, *recipe->cmake->projects, NULL, recipe->build);
    recipe->folder = paths_from(plan, plan->site.folder, top);
    recipe->run = g_strdupv(plan->run);
    settings_apply_run(plan->lesson->settings->document, recipe);
    recipe->cuda = needs_nvcc(plan);
    recipe->by_make = plan->by_make;
    recipe->atomics = plan_adds_atomically(plan);
    plan_describe_python(plan, recipe);
    recipe->identity = identity_of(recipe);
    checkout_furnish(plan, top, recipe);
    return g_steal_pointer(&recipe);
}
