/* A lesson's identity: the hash that says whether evidence is about the lesson as it is today.
 * Databases and bundles hold it, so the way that it is computed must never change. */
#ifndef GPUREC_LESSON_IDENTITY_H
#define GPUREC_LESSON_IDENTITY_H

#include "model/recipe.h"

/* SHA-256 of the folder, the commands and the files, which must be sorted. The caller frees it. */
char *identity_of(const Recipe *recipe);

#endif
