/* The files that a lesson's part of a CMake project names. */
#ifndef GPUREC_PLAN_CMAKE_INPUTS_H
#define GPUREC_PLAN_CMAKE_INPUTS_H

#include "plan/cmake_part.h"

/* Adds the sources to the plan's program, and the other files to its `build_files`. */
void cmake_add_inputs(Plan *plan, const CmakePart *part);

#endif
