/* What makes a lesson's scratch copy behave like the checkout: its empty folders, and the paths
 * that a program opens as if it were run from a folder above. */
#ifndef GPUREC_PLAN_CHECKOUT_H
#define GPUREC_PLAN_CHECKOUT_H

#include "plan/plan.h"

/* What the first part of a path such as "day23/table.txt" names, where it makes sense only from a
 * folder above the lesson's; else NULL. */
Node *checkout_start_of(const Plan *plan, const char *path);

/* The name at the end of a path that leads into the lesson's folder, from there or from above; else
 * the whole path. */
char *checkout_own_name(const Plan *plan, char *path);

/* The program's literals and its commands' words (char *), and those of them that have such a
 * start. The caller frees each array. */
GPtrArray *checkout_named_paths(const Plan *plan);
GPtrArray *checkout_paths_from_above(const Plan *plan);

/* Renames the built program where such a path needs its name, as "scan/in.txt" needs `scan`. */
void checkout_move_program_aside(Plan *plan);

/* The lowest folder that holds the course's root and all that the lesson reads or makes. */
const Node *checkout_top(const Plan *plan);

/* Sets the recipe's folders and links, once it has its files. */
void checkout_furnish(const Plan *plan, const Node *top, Recipe *recipe);

#endif
