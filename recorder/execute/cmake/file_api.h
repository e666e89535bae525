/* Asks CMake's file API about targets. Call file_api_query before configuring. */
#ifndef GPUREC_EXECUTE_CMAKE_FILE_API_H
#define GPUREC_EXECUTE_CMAKE_FILE_API_H

#include "base/error.h"

/* A target. Owns its fields, and paths are absolute. */
typedef struct {
    char *name;
    char *program;
    char *folder; /* its build folder, where CTest runs its tests unless told otherwise */
    GPtrArray
        *unrelated;    /* char *: the objects' folders and the files of targets it doesn't need */
    GPtrArray *rivals; /* char *: the names of other executables with the same source */
} CmakeTarget;

bool file_api_query(const char *build, GError **error);

/* The executable that has `source`; of several, the one named `preferred`, or else the smallest.
 * With a NULL `preferred`, a library will do. NULL where there is none. The caller frees it. */
CmakeTarget *file_api_target(const char *build, const char *source, const char *preferred);
void cmake_target_free(CmakeTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakeTarget, cmake_target_free)

#endif
