/* Takes other days' targets out of a CMake file that many days share. */
#ifndef GPUREC_PLAN_CMAKE_TARGETS_H
#define GPUREC_PLAN_CMAKE_TARGETS_H

#include "plan/cmake_part.h"

/* Drops one with all the commands that are about it, unless something else may need it.
 * Returns whether there was one. */
bool cmake_drop_other_target(CmakePart *part);

/* For a target of a subdirectory that is left out: whether each command that names it is about it
 * alone, and dropping those commands if so. */
bool cmake_can_do_without(const CmakePart *part, const char *target);
void cmake_drop_uses(CmakePart *part, const char *target);

#endif
