/* What a scratch copy needs beside the recipe's files. `root` is the top of the copy. */
#ifndef GPUREC_EXECUTE_SCRATCH_H
#define GPUREC_EXECUTE_SCRATCH_H

#include "base/error.h"
#include "model/recipe.h"

/* The folder in which the commands run, and the empty ones. */
bool scratch_make_folders(const Recipe *recipe, const char *root, GError **error);

/* For a run only, since a build that walks its folder would go round in them. A name that the
 * build has taken is left alone. */
bool scratch_make_links(const Recipe *recipe, const char *root, GError **error);

/* Writes the recipe's files under `root`. */
bool recipe_lay_out(const Recipe *recipe, const char *root, GError **error);

#endif
