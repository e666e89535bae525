/* A form: what one line looks like in every run, with a mask on each value that may differ. */
#ifndef GPUREC_DRIFT_TEXT_FORM_H
#define GPUREC_DRIFT_TEXT_FORM_H

#include "drift/text/page.h"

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
    bool one_wording; /* all runs have the same words, which then count in the ragged part too */
    bool names_card;
    GHashTable *neighbours_words; /* Tokens that cells which vary were seen to take, or NULL */
    bool exact;                   /* nothing in it varies, so its spacing counts too */
} Form;

/* How far tonight's values may be from the baseline's. */
typedef struct {
    double tolerance;
} Leeway;

/* Copies the array of `lines`. With `ragged` the form is so even where their lengths agree. */
Form form_learn(const Line *const *lines, guint runs, bool ragged);
void form_clear(void *form);

/* The token at `index` in one run, and how many different ones the runs have. Not where ragged. */
const Token *token_in_run(const Form *form, guint run, guint index);
guint count_distinct(const Form *form, guint index);

bool form_fits(const Form *form, const Line *line, const Leeway *leeway);
bool form_token_fits(const Form *form, guint index, const Token *token, const Leeway *leeway);

/* Whether two numbers are as close as the same sum, added up in another order. */
bool differ_by_rounding(const Token *a, const Token *b);

/* Why the token at `index` may differ, in words; NULL where it may not. */
const char *form_mask_reason(const Form *form, guint index);

#endif
