/* Builds a recipe with CMake: configures its projects in turn until one has a target with the
 * lesson's source, builds that target, and asks CTest how to run it. */
#ifndef GPUREC_EXECUTE_CMAKE_BUILD_H
#define GPUREC_EXECUTE_CMAKE_BUILD_H

#include "execute/builder.h"
#include "execute/steps.h"

/* Fills in `steps`, and on success copies all that a run needs into the new folder `tree`. Where no
 * project has such a target, `steps` is left with no commands. An error is the machine's. */
bool cmake_build(const Builder *builder, const Recipe *recipe, const char *tree, Steps *steps,
                 GError **error);

/* Whether its CMake files give the compiler more than an inferred build could. */
bool cmake_supplies_settings(const Recipe *recipe);

#endif
