/* A lesson's identity: the hash that says whether evidence is about the lesson as it is today.
 * Databases and bundles hold it, so the way that it is computed must never change. */
#ifndef GPUREC_LESSON_IDENTITY_H
#define GPUREC_LESSON_IDENTITY_H

#include "model/recipe.h"

/* SHA-256 of the folder, the commands and the files, which must be sorted.
 * Unless it is NULL, `written` stands for the build commands: the call of the tool that gave them,
 * whose answer may differ between machines. The caller frees the hash. */
char *identity_of(const Recipe *recipe, char *const *written);

#endif
