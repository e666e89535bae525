/* A line template: what one line looks like in a baseline, with a mask on each value that may
 * differ. It is learned from the line's variants: the same line of each run, or all the lines of
 * one wording. The first variant is the one that is shown.
 *
 *  1. line_template_open, on the variants.
 *  2. Point `traits` and `fields` at storage of your own, which may outlive the template.
 *  3. line_template_learn, unless that storage was filled before.
 *  4. line_fits or token_fits, for tonight's lines.
 *  5. line_template_clear, which drops the Lines that it read. */
#ifndef GPUREC_DRIFT_TEXT_LINE_TEMPLATE_H
#define GPUREC_DRIFT_TEXT_LINE_TEMPLATE_H

#include "drift/text/numbers.h"
#include "drift/text/output.h"

typedef enum {
    MASK_NONE,
    MASK_MEASURE,   /* a time, a rate or the like */
    MASK_ROUNDING,  /* it varied in its last digits only, and may move by 1% */
    MASK_VALUE,     /* it varied; bounds.h holds a fraction near what it was */
    MASK_CHOICE,    /* one of the few words that were seen */
    MASK_NEIGHBOUR, /* steady by chance, in a table that varies */
} Mask;

/* Where variants differ in their count of tokens, all is masked but a head and a tail. */
typedef enum { PART_MIDDLE, PART_HEAD, PART_TAIL } RaggedPart;

/* What is known of one token of the first variant. */
typedef struct {
    guint16 mask : 3;
    guint16 measure : 3;
    guint16 kind : 2;
    guint16 kinds_seen : 4; /* a bit for each TokenKind that a variant has here */
    guint16 part : 2;
    guint16 lends_words : 1; /* to the steady cells of tables */
} Field;

/* What is known of the line as a whole. */
typedef struct {
    bool ragged : 1;
    bool exact : 1;         /* nothing in it varies, so its spacing counts too */
    bool one_wording : 1;   /* all variants have the same words; only where ragged */
    bool has_nonfinite : 1; /* in any variant; likewise */
    bool names_card : 1;
    bool literal : 1; /* an edit changed a steady value in it, so nothing is excused */
} LineTraits;

typedef struct Variants Variants;
struct Variants {
    guint count;
    Place (*place)(const Variants *variants, guint number);
    const void *source; /* these two are for `place` */
    guint index;
};

typedef struct {
    Variants variants;
    Line *first;
    LineTraits *traits;
    Field *fields;    /* one for each token of `first` */
    GPtrArray *held;  /* private: other variants, once read */
    guint last_taken; /* private */
} LineTemplate;

/* What tonight's values may be besides those that the baseline had. */
typedef struct {
    Tolerance tolerance;
    bool made_up_times;      /* the run was pinned, so nothing that rests on a time counts */
    bool ambient;            /* ambient.h's text may differ */
    GHashTable *table_words; /* from table_words_in, or NULL */
} Allowance;

LineTemplate line_template_open(Variants variants);
void line_template_clear(LineTemplate *template);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineTemplate, line_template_clear)

/* With `ragged` the template is so even where the variants' lengths agree. */
void line_template_learn(LineTemplate *template, bool ragged);

/* The token at `index` in one variant, and how many different ones they have. Not where ragged. */
const Token *variant_token(LineTemplate *template, guint number, guint index);
guint count_distinct(LineTemplate *template, guint index);

/* Whether all variants show the same text there, even if it is a date. Not where ragged. */
bool token_is_steady(LineTemplate *template, guint index);

bool line_fits(LineTemplate *template, Line *line, const Allowance *allowance);
/* Whether it fits token by token, with no regard to spacing. Not where ragged. */
bool tokens_fit(LineTemplate *template, const Line *line, const Allowance *allowance);
bool token_fits(LineTemplate *template, guint index, const Token *token,
                const Allowance *allowance);

/* Why the token may differ, in words; NULL where it may not. */
const char *field_mask_reason(Field field);

#endif
