/* A CMake file as a lesson's recipe has it. The lesson's own stays as it is. A shared one is
 * written anew from the commands that were kept, so that it is the same whatever other days there
 * are. */
#ifndef GPUREC_PLAN_CMAKE_TEXT_H
#define GPUREC_PLAN_CMAKE_TEXT_H

#include "plan/cmake_part.h"

/* The caller frees it. */
GBytes *cmake_script_text(const CmakePart *part, const Script *script);

#endif
