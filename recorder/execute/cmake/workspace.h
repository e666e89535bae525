/* Where CMake builds a lesson: a folder of the cache that outlives its edits, and that the programs
 * of one day share.
 *
 *   tree/      the recipe's files, with a build folder in each project that was tried
 *   files      the paths that were laid out last
 *   linked     what the linker has read
 *   headers    as in cache.h; once one of them changes, the workspace starts anew
 *
 * Its key covers all that CMake reads while configuring, so a value in CMake's cache is never
 * stale. Open it, build, and note the dependencies. It is locked until it is closed. */
#ifndef GPUREC_EXECUTE_CMAKE_WORKSPACE_H
#define GPUREC_EXECUTE_CMAKE_WORKSPACE_H

#include "base/lock.h"
#include "execute/builder.h"

/* Owns its fields. Paths are absolute, and free of links. */
typedef struct {
    char *root, *tree;
    char *folder; /* the recipe's, in the tree */
    char *files;  /* a hash of the recipe's paths */
    Lock *lock;
} CmakeWorkspace;

/* What a CMake build depends on beside its recipe and the Builder's compilers. Caller frees. */
char *cmake_surroundings(const Builder *builder);

/* The caller frees it. */
char *cmake_workspace_key(const Builder *builder, const Recipe *recipe);

/* Brings the tree into line with the recipe, and leaves unchanged files untouched. */
CmakeWorkspace *cmake_workspace_open(const Builder *builder, const Recipe *recipe, GError **error);
void cmake_workspace_close(CmakeWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakeWorkspace, cmake_workspace_close)

/* Ninja where it is installed, and else make. */
const char *cmake_generator(void);

/* The text of the recipe's CMake files, one after another, less their comments. Caller frees. */
char *cmake_text_of(const Recipe *recipe);

#endif
