/* A lesson while it is being planned: what the steps of planning.c hand to each other.
 *
 * A Plan owns its strings, arrays and Program. It borrows the Lesson, the Site's arrays and every
 * Node. */
#ifndef GPUREC_PLAN_PLAN_H
#define GPUREC_PLAN_PLAN_H

#include "lesson/discover.h"
#include "lesson/modules.h"
#include "lesson/program.h"

typedef struct {
    Lesson *lesson;
    Site site;
    Program *program;
    GPtrArray *build;    /* GStrv: the commands */
    GStrv run;           /* NULL until it is known */
    char *output;        /* the program that the build writes; NULL for a stated build */
    bool opaque;         /* make or a shell builds it, so that any source may be an input */
    bool by_make;        /* and make has said what it reads and writes */
    GPtrArray *borrowed; /* char *: flags for an inferred build, from a Makefile that is not used */
    GPtrArray *named;    /* Node: further files that the build reads */
    GPtrArray *made;     /* char *: the absolute paths that it writes, where they are known */
    GHashTable *mentioned; /* the names that its includes, literals and stated commands hold */
    GPtrArray *inputs;     /* Node: all that go into its recipe */
    /* For a CMake build, in which case `build` has the commands in reserve; else NULL. */
    CmakeRecipe *cmake;
    GHashTable *build_files; /* more inputs: a Node, and the GBytes that its recipe is to have */
    Modules *modules;        /* of a Python lesson; else NULL */
    GPtrArray *own_files;    /* Node: where a planner has narrowed the Site's files; else NULL */
} Plan;

Plan *plan_new(Lesson *lesson, const Site *site);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Adds the folders that the -I options of these words (char *) name to the program's path. */
void plan_extend_include_path(Plan *plan, const GPtrArray *words);

/* For a lesson with a main but no stated build: finds the program's sources, and names `output`.
 * A second call does nothing. */
void plan_find_sources(Plan *plan);

#endif
