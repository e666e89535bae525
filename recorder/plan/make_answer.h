/* What a dry run of make printed: which files it looked at, and which it would make.
 *
 * Paths are absolute, and are the checkout's and not the scratch copy's. An answer owns all that it
 * points to, and the caller frees it. */
#ifndef GPUREC_PLAN_MAKE_ANSWER_H
#define GPUREC_PLAN_MAKE_ANSWER_H

#include "lesson/tree.h"

/* A file that would be made: a rule's target, or the output of a compiler. */
typedef struct {
    char *path, *name; /* the name is as the Makefile has it */
    char *goal;        /* the target, in the Makefile that was asked, whose recipe makes it */
    char *folder;
    char *command;     /* the compiler's; NULL for a target */
    GPtrArray *inputs; /* char *: the paths or shell patterns that the command's words may be */
    bool program;
} MakeStep;

typedef struct {
    char *printed;
    GPtrArray *steps;   /* MakeStep, in order */
    GPtrArray *made;    /* char *: their paths */
    GPtrArray *paths;   /* char *: all that a word of the answer may stand for */
    GPtrArray *folders; /* char *: those that -I options name */
    char *complaint;    /* its first error, or NULL */
    bool unasked;       /* it gave no answer; the complaint says why */
    GStringChunk *texts;
} MakeAnswer;

/* make started in the copy of `folder`, and `top` is the copy of the repository. */
MakeAnswer *make_answer_read(const char *printed, Node *folder, const char *top);
void make_answer_free(MakeAnswer *answer);

#endif
