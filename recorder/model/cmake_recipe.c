#include "model/cmake_recipe.h"

#include "base/each.h"
#include "base/text.h"

CmakeRecipe *cmake_recipe_new(void) {
    CmakeRecipe *cmake = g_new0(CmakeRecipe, 1);
    cmake->inferred = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return cmake;
}

CmakeRecipe *cmake_recipe_copy(const CmakeRecipe *cmake) {
    CmakeRecipe *copy = cmake_recipe_new();
    copy->projects = g_strdupv(cmake->projects);
    copy->source = g_strdup(cmake->source);
    copy->program = g_strdup(cmake->program);
    copy->default_run = cmake->default_run;
    copy->flags = g_strdupv(cmake->flags);
    EACH (char *, command, cmake->inferred)
        g_ptr_array_add(copy->inferred, g_strdupv(command));
    return copy;
}

void cmake_recipe_free(CmakeRecipe *cmake) {
    g_strfreev(cmake->projects);
    g_free(cmake->source);
    g_free(cmake->program);
    g_strfreev(cmake->flags);
    g_ptr_array_unref(cmake->inferred);
    g_free(cmake);
}

static void add_list(GStrvBuilder *words, char **list) {
    g_autofree char *typed = list ? text_command((const char *const *)list) : g_strdup("");
    g_strv_builder_add(words, typed);
}

GStrv cmake_recipe_words(const CmakeRecipe *cmake) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, cmake->source, cmake->program,
                            cmake->default_run ? "default run" : "", NULL);
    add_list(words, cmake->projects);
    add_list(words, cmake->flags);
    EACH (char *, command, cmake->inferred)
        add_list(words, command);
    return g_strv_builder_end(words);
}

bool cmake_recipes_equal(const CmakeRecipe *a, const CmakeRecipe *b) {
    g_auto(GStrv) one = cmake_recipe_words(a), other = cmake_recipe_words(b);
    return g_strv_equal((const char *const *)one, (const char *const *)other);
}

void cmake_recipe_commands(const CmakeRecipe *cmake, const char *project, const char *target,
                           GPtrArray *commands) {
    g_autofree char *build = g_str_equal(project, ".")
                                 ? g_strdup(CMAKE_BUILD_FOLDER)
                                 : g_build_filename(project, CMAKE_BUILD_FOLDER, NULL);
    g_autofree char *flags = cmake->flags ? text_command((const char *const *)cmake->flags) : NULL;
    g_autofree char *option = flags ? g_strconcat("-DGPUREC_FLAGS=", flags, NULL) : NULL;
    const char *configure[] = {"cmake", "-S", project, "-B", build, option, NULL};
    const char *compile[] = {"cmake", "--build", build, target ? "--target" : NULL, target, NULL};
    g_ptr_array_add(commands, g_strdupv((char **)configure));
    g_ptr_array_add(commands, g_strdupv((char **)compile));
}
