/* The nvcc flags that a program's sources call for. Each adds its reason to the program.
 * Ask once all of the sources have been added. */
#ifndef GPUREC_PLAN_FLAGS_H
#define GPUREC_PLAN_FLAGS_H

#include "lesson/program.h"

/* Both append strings (char *) that `flags` owns. */
void flags_for_compiling(Program *program, GPtrArray *flags);
void flags_for_linking(Program *program, GPtrArray *flags);

/* Appends each of the words that are separated by spaces, but no option twice. */
void flags_add(GPtrArray *flags, const char *words);

#endif
