/* Reads a project's files from the top, and enters only the subdirectories that a lesson needs. */
#ifndef GPUREC_PLAN_CMAKE_READING_H
#define GPUREC_PLAN_CMAKE_READING_H

#include "plan/cmake_part.h"

/* `project` has a CMakeLists.txt. The caller frees the part. */
CmakePart *cmake_part_read(const Plan *plan, Node *project);

#endif
