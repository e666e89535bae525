/* Runs a recipe's call of make, through the scripts in execute/support/make.
 *
 * Each compiler that make calls goes through the launcher (execute/cmake/launcher.h), which
 * retargets it, adds the course's flags and prints the command. Two things keep a goal to one
 * lesson's work. A command whose source is not in the recipe is another program's, and is left out.
 * And the program that the run command names is held back until make ends, with a stand-in in its
 * place, so that a recipe which goes on to run it does nothing. */
#ifndef GPUREC_EXECUTE_MAKE_H
#define GPUREC_EXECUTE_MAKE_H

#include "execute/steps.h"

/* Sets the variables for `command`, and returns the program to run in make's place, which the
 * caller frees. The recipe is laid out in `tree`, and `nvcc` may be the host back end's. */
char *make_prepare(Steps *steps, const Builder *builder, const Recipe *recipe, char **command,
                   const char *tree, const char *nvcc);

#endif
