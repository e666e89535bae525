/* Works out how a lesson is built and run, and which files that takes. The way into this folder.
 *
 * A planner chooses the commands (planners.h), the commands decide the files (inputs.h), and both
 * become the recipe (recipe.h). Nothing is run or written. */
#ifndef GPUREC_PLAN_PLANNING_H
#define GPUREC_PLAN_PLANNING_H

#include "lesson/discover.h"

/* Sets the lesson's recipe or else its problem, and adds its reasons. Adds the Nodes that it
 * compiles or includes to the set `used`. Keeps nothing. */
void plan_lesson(const Course *course, Lesson *lesson, const Site *site, GHashTable *used);

#endif
