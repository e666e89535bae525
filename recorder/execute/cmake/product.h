/* Makes the tree that a run copies, out of a workspace in which a target was built. */
#ifndef GPUREC_EXECUTE_CMAKE_PRODUCT_H
#define GPUREC_EXECUTE_CMAKE_PRODUCT_H

#include "execute/cmake/file_api.h"
#include "execute/cmake/workspace.h"

/* Copies the sources and what the build made for this target. The program, and the files that
 * CMake put beside it, are linked into the lesson's folder too. */
bool cmake_product_write(const CmakeWorkspace *workspace, const Recipe *recipe,
                         const CmakeTarget *target, const char *tree, GError **error);

/* Whether a source names a file by a "../" path that leads to it from `directory`, and not from
 * the lesson's folder. */
bool cmake_product_looks_from(const CmakeWorkspace *workspace, const Recipe *recipe,
                              const char *directory);

#endif
