/* The part of a Recipe that CMake builds. Only CMake knows the targets, and configuring takes nvcc,
 * so this says what to ask it. The struct owns its fields. Paths are from the recipe's folder. */
#ifndef GPUREC_MODEL_CMAKE_RECIPE_H
#define GPUREC_MODEL_CMAKE_RECIPE_H

#include <glib.h>
#include <stdbool.h>

#define CMAKE_BUILD_FOLDER "cmake-build" /* in a project's folder */

typedef struct {
    GStrv projects;      /* folders, tried in turn until one has a target with the source */
    char *source;        /* the one with main, or with the test cases */
    char *program;       /* where the run command finds what was built */
    bool default_run;    /* no run command is stated, so the project has the say */
    GStrv flags;         /* more for nvcc; may be NULL */
    GPtrArray *inferred; /* GStrv: the commands where no target has the source, and on the host */
} CmakeRecipe;

CmakeRecipe *cmake_recipe_new(void);
CmakeRecipe *cmake_recipe_copy(const CmakeRecipe *cmake);
void cmake_recipe_free(CmakeRecipe *cmake);

bool cmake_recipes_equal(const CmakeRecipe *a, const CmakeRecipe *b);

/* Every field, as words that no other CmakeRecipe has. The caller frees them. */
GStrv cmake_recipe_words(const CmakeRecipe *cmake);

/* Appends the GStrvs that configure `project` and build `target`, or all of it for NULL. */
void cmake_recipe_commands(const CmakeRecipe *cmake, const char *project, const char *target,
                           GPtrArray *commands);

#endif
