/* What `gpurec plan` shows. */
#ifndef GPUREC_MODEL_PLAN_H
#define GPUREC_MODEL_PLAN_H

#include "model/recipe.h"

/* A source, a script or a folder that is part of no lesson. */
typedef struct {
    char *path; /* from the lessons folder */
    char *reason;
} Leftover;

/* Of the folders that hold code. */
typedef struct {
    guint folders;
    guint covered;       /* a lesson is made of one of their files */
    guint only_compiled; /* of those, the ones in which nothing is run */
} Coverage;

/* One lesson, with the fields of lesson/course.h. All borrowed but `rules`. */
typedef struct {
    const char *name, *folder, *main_source, *evidence, *problem;
    const Recipe *recipe;
    const GPtrArray *reasons;
    Rules *rules;
} PlanEntry;

#endif
