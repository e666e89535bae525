/* The planners: one file for each way to build a lesson.
 *
 * planning.c reads the commands that the author states, and then offers the Plan to each planner
 * in its table until one takes it. To add a way to build, declare a Planner here and list it there.
 */
#ifndef GPUREC_PLAN_PLANNERS_H
#define GPUREC_PLAN_PLANNERS_H

#include "plan/plan.h"

/* Returns whether it takes the lesson. If so it has filled in `build` and `program`, and `output`
 * or `run` where it knows them, or else refused the lesson. If not, `build` is as it was. Either
 * way it may add to the lesson's reasons. */
typedef bool Planner(Plan *plan);

Planner plan_python_build;   /* a Python script, a pytest file or a notebook */
Planner plan_stated_build;   /* "build" in lesson.json, or a Build line */
Planner plan_cmake_build;    /* a CMake project, in the folder or above it */
Planner plan_kernels_build;  /* plan_compile_only, but with CMake where a project has the file */
Planner plan_compile_only;   /* a file of kernels with no main */
Planner plan_make_build;     /* the Makefile in its folder, or in one above */
Planner plan_inferred_build; /* an nvcc command worked out from the sources */

/* For a Build line that only calls make. */
Planner plan_stated_make;

/* Sets `build` and `run` as far as they are stated. A stated run holds for every planner. */
void plan_read_stated_commands(Plan *plan);
/* The same for a Build or Run line that a planner has found in `file`. */
void plan_read_build_line(Plan *plan, const Node *file, const char *line);
void plan_read_run_line(Plan *plan, const Node *file, const char *line);

#endif
