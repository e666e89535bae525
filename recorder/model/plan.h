/* What `gpurec plan` shows. */
#ifndef GPUREC_MODEL_PLAN_H
#define GPUREC_MODEL_PLAN_H

#include "model/recipe.h"

/* A source or a folder that is part of no lesson. */
typedef struct {
    char *path; /* from the lessons folder */
    char *reason;
} Leftover;

/* One lesson, with the fields of lesson/course.h. All borrowed but `rules`. */
typedef struct {
    const char *name, *folder, *main_source, *evidence, *problem;
    const Recipe *recipe;
    const GPtrArray *reasons;
    Rules *rules;
} PlanEntry;

#endif
