/* What `make --dry-run --trace --print-data-base` printed, as steps and rules.
 *
 * Paths in these structs are absolute, and are the checkout's and not the scratch copy's.
 * Structs own their fields. */
#ifndef GPUREC_PLAN_MAKE_ANSWER_H
#define GPUREC_PLAN_MAKE_ANSWER_H

#include "lesson/tree.h"
#include "plan/make_step.h"

/* A rule with a recipe, in the Makefile that was asked. */
typedef struct {
    char *target, *prerequisites; /* as make prints them; a pattern has "%" */
    GString *recipe;
    int line;
} MakeRule;

typedef struct {
    GPtrArray *steps;          /* MakeStep, in order; without echo, rm and the like */
    GHashTable *prerequisites; /* a target, and a GPtrArray of them */
    GPtrArray *rules;          /* MakeRule, by line */
    GPtrArray *makefiles;      /* char *: all that make has read */
    GHashTable *unseen;        /* the names of files that appeared while it read them */
    char *missing;             /* the first file that it had no rule for, or NULL */
    char *complaint;           /* its first error, or NULL */
    bool unasked;              /* it gave no answer; the complaint says why */
} MakeAnswer;

/* `folder` is the one that make started in. The caller frees an answer. */
MakeAnswer *make_answer_read(const char *printed, const Node *folder, const MakePlace *place);
MakeAnswer *make_answer_unasked(const char *why);
void make_answer_free(MakeAnswer *answer);

#endif
