/* Takes other days' targets out of a CMake file that many days share. */
#ifndef GPUREC_PLAN_CMAKE_TARGETS_H
#define GPUREC_PLAN_CMAKE_TARGETS_H

#include "plan/cmake_part.h"

/* Drops one with all the commands that are about it, unless something else may need it.
 * Returns whether there was one. */
bool cmake_drop_other_target(CmakePart *part);

#endif
