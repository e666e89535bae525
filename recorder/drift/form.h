/* A form: what one line looks like in every run, with a mask on each value that may differ. */
#ifndef GPUREC_DRIFT_FORM_H
#define GPUREC_DRIFT_FORM_H

#include "drift/page.h"

typedef enum {
    MASK_NONE,
    MASK_MEASURE,   /* a time, a rate or the like */
    MASK_ROUNDING,  /* it varied in its last digits only, and may move by 1% */
    MASK_VALUE,     /* it varied */
    MASK_CHOICE,    /* one of the few words that were seen */
    MASK_NEIGHBOUR, /* steady by chance, in a table that varies */
} Mask;

typedef struct {
    /* The same line of each run, borrowed. The first is the one that is shown. */
    const Line **lines;
    guint runs;
    guint8 *masks; /* a Mask for each token of the first */
    /* Where runs differ in their count of tokens, all is masked but a start and an end. */
    bool ragged;
    guint head, tail;
    bool exact; /* nothing in it varies, so its spacing counts too */
} Form;

/* How far tonight's values may be from the baseline's. */
typedef struct {
    double tolerance;
    bool other_card;
} Leeway;

/* Copies the array of `lines`. */
Form form_learn(const Line *const *lines, guint runs);
void form_clear(void *form);

/* Masks the cells of tables, in an array of Forms, that were steady only by chance. */
void forms_mask_neighbours(GArray *forms);

bool form_fits(const Form *form, const Line *line, const Leeway *leeway);
bool form_token_fits(const Form *form, guint index, const Token *token, const Leeway *leeway);

/* Why the token at `index` may differ, in words; NULL where it may not. */
const char *form_mask_reason(const Form *form, guint index);

#endif
