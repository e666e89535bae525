/* Reads numbers that a program prints for a person to compare: a value beside the expected one,
 * the GPU's beside the CPU's, passes beside the number of tests, and an error beside its tolerance.
 *
 * Give each line in turn to comparison_read, starting with a zeroed Comparison. */
#ifndef GPUREC_ASSESS_COMPARISONS_H
#define GPUREC_ASSESS_COMPARISONS_H

#include "assess/phrases.h"

typedef enum {
    ROLE_EXPECTED,
    ROLE_ACTUAL,
    ROLE_CPU,
    ROLE_GPU,
    ROLE_TESTS,
    ROLE_PASSES,
    ROLE_ERROR,
    ROLE_TOLERANCE,
    ROLE_COUNT
} Role;

enum { MOST_VALUES = 16 };

typedef struct {
    guint line;                 /* from 1; 0 where there is none */
    double values[MOST_VALUES]; /* the start of a list, or one number */
    guint count;
    double step; /* of its last printed digit; 0 for an integer */
    guint noun;  /* a hash of what it is a value of, such as "sum" */
} Operand;

/* The operands that wait for a partner on a later line. */
typedef struct {
    Operand waiting[ROLE_COUNT];
} Comparison;

/* A failure or a doubt where the numbers disagree. `line` is in the spelling of records.h and
 * in lower case. `approved` tells that it reports a success too. */
Meanings comparison_read(Comparison *comparison, const char *line, guint number, bool approved);

#endif
