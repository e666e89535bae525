#include "model/recipe.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

SourceFile *source_file_new(const char *path, GBytes *content, bool executable) {
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){.path = g_strdup(path),
                         .hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content),
                         .executable = executable,
                         .content = g_bytes_ref(content)};
    return file;
}

void source_file_free(SourceFile *file) {
    g_free(file->path);
    g_free(file->hash);
    g_bytes_unref(file->content);
    g_free(file);
}

static void link_free(void *data) {
    Link *link = data;
    g_free(link->name);
    g_free(link->target);
    g_free(link);
}

void recipe_add_link(Recipe *recipe, const char *name, const char *target) {
    g_ptr_array_add(recipe->links,
                    g_memdup2(&(Link){g_strdup(name), g_strdup(target)}, sizeof(Link)));
}

Recipe *recipe_new(void) {
    Recipe *recipe = g_new0(Recipe, 1);
    recipe->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
    recipe->build = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    recipe->links = g_ptr_array_new_with_free_func(link_free);
    return recipe;
}

Recipe *recipe_copy(const Recipe *recipe) {
    Recipe *copy = recipe_new();
    copy->identity = g_strdup(recipe->identity);
    copy->folder = g_strdup(recipe->folder);
    copy->run = g_strdupv(recipe->run);
    copy->cuda = recipe->cuda;
    copy->atomics = recipe->atomics;
    copy->python = recipe->python;
    copy->imports = g_strdupv(recipe->imports);
    copy->optional_imports = g_strdupv(recipe->optional_imports);
    copy->tunes = recipe->tunes;
    copy->by_make = recipe->by_make;
    copy->cmake = recipe->cmake ? cmake_recipe_copy(recipe->cmake) : NULL;
    copy->env = g_strdupv(recipe->env);
    copy->input_text = g_strdup(recipe->input_text);
    copy->input_file = g_strdup(recipe->input_file);
    copy->folders = g_strdupv(recipe->folders);
    EACH (const Link, link, recipe->links)
        recipe_add_link(copy, link->name, link->target);
    EACH (char *, command, recipe->build)
        g_ptr_array_add(copy->build, g_strdupv(command));
    EACH (SourceFile, file, recipe->files) {
        SourceFile *twin = g_memdup2(file, sizeof *file);
        twin->path = g_strdup(file->path);
        twin->hash = g_strdup(file->hash);
        twin->content = file->content ? g_bytes_ref(file->content) : NULL;
        g_ptr_array_add(copy->files, twin);
    }
    return copy;
}

void recipe_free(Recipe *recipe) {
    g_free(recipe->identity);
    g_free(recipe->folder);
    g_ptr_array_unref(recipe->files);
    g_ptr_array_unref(recipe->build);
    g_strfreev(recipe->run);
    g_strfreev(recipe->imports);
    g_strfreev(recipe->optional_imports);
    g_strfreev(recipe->env);
    g_free(recipe->input_text);
    g_free(recipe->input_file);
    g_strfreev(recipe->folders);
    g_ptr_array_unref(recipe->links);
    g_clear_pointer(&recipe->cmake, cmake_recipe_free);
    g_free(recipe);
}

char *commands_text(const GPtrArray *commands) {
    GString *text = g_string_new(NULL);
    EACH (const char *, command, commands) {
        g_autofree char *typed = text_command(command);
        g_string_append_printf(text, "%s%s", text->len ? " && " : "", typed);
    }
    return g_string_free(text, FALSE);
}

static void append_word(GString *text, const char *before, const char *word, const char *after) {
    g_autofree char *typed = text_command((const char *[]){word, NULL});
    g_string_append_printf(text, "%s%s%s", before, typed, after);
}

char *recipe_run_text(const Recipe *recipe) {
    GString *text = g_string_new(NULL);
    if (recipe->input_text) {
        g_autoptr(GString) format = g_string_new(recipe->input_text);
        g_string_replace(format, "\\", "\\\\", 0);
        g_string_replace(format, "%", "%%", 0);
        g_string_replace(format, "\n", "\\n", 0);
        append_word(text, *format->str == '-' ? "printf -- " : "printf ", format->str, " | ");
    }
    for (char **pair = recipe->env; pair && *pair; pair++) {
        const char *value = strchr(*pair, '=') + 1;
        g_string_append_len(text, *pair, value - *pair);
        append_word(text, "", value, " ");
    }
    g_autofree char *command = text_command((const char *const *)recipe->run);
    g_string_append(text, command);
    if (recipe->input_file)
        append_word(text, " < ", recipe->input_file, "");
    return g_string_free(text, FALSE);
}

bool is_nvcc(const char *program) {
    return g_str_equal(program, "nvcc") || g_str_has_suffix(program, "/nvcc");
}

Rules *rules_new(void) {
    Rules *rules = g_new0(Rules, 1);
    rules->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    rules->expect_errors = g_array_new(FALSE, FALSE, sizeof(int));
    return rules;
}

void rules_free(Rules *rules) {
    g_strfreev(rules->ignore);
    g_array_unref(rules->expect_errors);
    g_strfreev(rules->expect_text);
    g_strfreev(rules->expect_findings);
    g_free(rules->skip);
    g_free(rules);
}

bool recipes_have_same_files(const Recipe *a, const Recipe *b) {
    bool same = a && b && a->files->len == b->files->len;
    for (guint i = 0; same && i < a->files->len; i++) {
        const SourceFile *x = a->files->pdata[i], *y = b->files->pdata[i];
        same = g_str_equal(x->path, y->path) && g_str_equal(x->hash, y->hash);
    }
    return same;
}
