/* As much of a Makefile as says what it builds. Nothing is run, and functions are not expanded. */
#ifndef GPUREC_PLAN_MAKEFILE_H
#define GPUREC_PLAN_MAKEFILE_H

#include <glib.h>
#include <stdbool.h>

/* Owns its fields. */
typedef struct {
    char *target;     /* what to ask make for */
    char *output;     /* the program that it writes */
    GPtrArray *words; /* char *: of the commands that compile and link it */
    char *obstacle;   /* why make would fail on another card or toolkit, or NULL */
    bool generates;   /* it makes a source or a header */
} MakeGoal;

/* How the Makefile builds the program whose main is in `source`, a path from its folder; NULL
 * where it does not say. If `alone`, its only program is taken to be that one.
 * The caller frees the goal. */
MakeGoal *makefile_goal(const char *text, const char *source, bool alone);
void make_goal_free(MakeGoal *goal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MakeGoal, make_goal_free)

#endif
