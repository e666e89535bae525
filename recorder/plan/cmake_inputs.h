/* The files that a lesson takes along from a CMake project. */
#ifndef GPUREC_PLAN_CMAKE_INPUTS_H
#define GPUREC_PLAN_CMAKE_INPUTS_H

#include "plan/cmake_project.h"

/* Adds the sources to the plan's program, and the other files to its `build_files`. */
void cmake_add_inputs(const CmakeProject *project);

#endif
