/* A lesson while it is being planned. Private to this folder. Nodes stay the tree's. */
#ifndef GPUREC_LESSON_DRAFT_H
#define GPUREC_LESSON_DRAFT_H

#include "lesson/course.h"
#include "lesson/program.h"
#include "lesson/settings.h"

/* What lesson.json says, and what planning found out about running the lesson. */
struct LessonSettings {
    json_t *document; /* or NULL */
    char *needs;      /* why it can't run unattended on one GPU, or NULL */
    int min_compute;
};

typedef struct {
    const Course *course;
    Lesson *lesson;
    Node *folder;
    Node *main;             /* NULL for a script */
    const GPtrArray *files; /* Node: those in and below the folder, less nested lessons */
    const GPtrArray *mains; /* Node: the source with main of each program in the folder */
    bool alone;             /* it is the folder's only lesson */

    Program *program;
    GPtrArray *build; /* GStrv */
    GStrv run;
    char *output;      /* the program that an inferred build writes */
    bool opaque;       /* make or a shell builds it, so that any source may be an input */
    GHashTable *spelt; /* the names that its includes, literals and written commands hold */
    GPtrArray *inputs; /* Node: all that go into its recipe */
} Draft;

/* plan.c: sets the commands, the lesson's recipe or problem, and `inputs`. */
void draft_plan(Draft *draft);

/* The first problem stays. Returns false. */
bool draft_refuse(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* infer.c: works out a build for `main`. A Makefile may change `output`. */
void draft_infer_build(Draft *draft);

/* needs.c: notes arguments, a second GPU, a display or a newer card that `main` calls for. */
void draft_note_needs(Draft *draft);

/* inputs.c: chooses the files, once the commands are known. */
void draft_choose_inputs(Draft *draft);

/* layout.c. A recipe's paths are those from the course's root, but for two cases. Where an input
 * lies above the root, they start higher up, with "_" for the folders on the way down. And
 * characters that nvcc would expand or split at are replaced in the names of sources and folders.
 * A name that the lesson spells out is always kept. */
void draft_note_spelling(Draft *draft, const char *text);
void draft_note_program_spelling(Draft *draft);
/* The path by which a command reaches `node`. The caller frees it. */
char *draft_path_to(const Draft *draft, const Node *node);
/* NULL, with the lesson's problem set, where the inputs can't be had. */
Recipe *draft_recipe(Draft *draft);

#endif
