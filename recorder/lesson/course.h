/* A course, its settings and its lessons.
 *
 * course_open reads gpurec.json, and flows/lessons.h then finds and plans the Lessons. Neither
 * needs nvcc or writes into the course. Structs own their fields. */
#ifndef GPUREC_LESSON_COURSE_H
#define GPUREC_LESSON_COURSE_H

#include "base/error.h"
#include "model/plan.h"
#include "model/recipe.h"

#include <jansson.h>

/* One Slurm job of a night. */
typedef struct {
    char *model;       /* a glob for the GPU's name: "*H100*" */
    char *gres;        /* "gpu:h100:1" */
    GStrv sbatch_args; /* more options; never NULL */
} FleetJob;

typedef struct {
    char *root;             /* absolute: the folder of gpurec.json, at or above PATH; else PATH */
    char *folder;           /* absolute: the lessons folder */
    char *scope;            /* PATH from `folder` where it lies below it, else NULL */
    char *database;         /* absolute: from gpurec.json, else ROOT/.gpurec/evidence.db */
    json_t *settings;       /* gpurec.json, or NULL */
    GStrv build_flags;      /* never NULL */
    GStrv release_models;   /* globs; never NULL */
    int max_age_days;       /* 0: no limit */
    GPtrArray *fleet;       /* FleetJob */
    int fleet_wait_minutes; /* how long a job may stay pending */
    int fleet_time_minutes; /* how long it may run */
} Course;

typedef struct Lesson {
    char *name;
    char *folder;       /* from the course's root */
    char *main_source;  /* from the root: the source that carries its stamp; NULL for a script */
    char *evidence;     /* from the root: the folder of its transcripts, its own alone */
    Recipe *recipe;     /* read once, so that a later edit can't reach it; NULL with `problem` */
    char *problem;      /* why it can't be built, such as a bad Build line or too large a file */
    GPtrArray *reasons; /* char *: why the plan is what it is */
    struct LessonSettings *settings;
} Lesson;

/* Reads the settings only. A bad path or settings file is an input error. A NULL path is the
 * current folder, as part of the course that has been recorded above it, if there is one. */
Course *course_open(const char *path, GError **error);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* Whether a lesson of this name is in scope and matches `only` (globs, or NULL). */
bool course_covers(const Course *course, char **only, const char *name);

/* The lesson as it is to be run and judged on one GPU model. The caller frees them. */
Recipe *lesson_recipe_for(const Lesson *lesson, const char *model);
Rules *lesson_rules_for(const Lesson *lesson, const char *model);
/* Whether its time limit on that model is its own, and not the default. */
bool lesson_sets_timeout(const Lesson *lesson, const char *model);

/* Whether a user's glob names a GPU model, in any letter case. */
bool model_matches(const char *glob, const char *model);

#endif
