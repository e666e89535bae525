/* The commands in a line that make has printed, and the files that each reads and writes.
 *
 * A MakeStep owns its fields. Its paths are absolute, and are the checkout's and not the scratch
 * copy's; those in its words lead from its folder. Returned strings belong to the caller. */
#ifndef GPUREC_PLAN_MAKE_STEP_H
#define GPUREC_PLAN_MAKE_STEP_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    STEP_OTHER,       /* for a shell, such as a script that generates a header */
    STEP_FOLDERS,     /* mkdir */
    STEP_ARCHIVE,     /* ar */
    STEP_COMPILE,     /* an object, a library or a module */
    STEP_DEVICE_LINK, /* nvcc -dlink */
    STEP_LINK,        /* a program */
} MakeStepKind;

/* One command of a recipe. */
typedef struct {
    MakeStepKind kind;
    char *folder;
    char *goal, *target; /* its rule's target: as make names it, and as a path */
    char *line;
    GPtrArray *words;   /* char * */
    GPtrArray *inputs;  /* char *: the paths that its words may stand for */
    GPtrArray *outputs; /* char * */
    bool names_output;  /* else the compiler chooses the name */
} MakeStep;

/* Where make was asked. All borrowed. */
typedef struct {
    const char *repository, *top; /* the checkout, and its copy */
    const char *const *environment;
} MakePlace;

/* Where a line was printed. All borrowed. */
typedef struct {
    const MakePlace *place;
    const char *folder; /* in the copy */
    const char *goal;
    const char *printed; /* all of make's answer */
} MakeLine;

/* Adds the line's steps, but for those that only print, tidy up or call make. */
void make_steps_read(const MakeLine *line, const char *text, GPtrArray *steps);
void make_step_free(MakeStep *step);

/* The checkout's path for a name in a folder of the copy. */
char *make_real_path(const MakePlace *place, const char *folder, const char *name);

/* The text with the copy's paths, as from $(CURDIR), made relative to that folder. */
char *make_without_copy(const MakePlace *place, const char *folder, const char *text);

#endif
