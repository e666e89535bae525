/* How far apart two printed numbers are: within a tolerance, by rounding, or further.
 *
 * Call these in any order. They borrow their arguments. */
#ifndef GPUREC_DRIFT_TEXT_NUMBERS_H
#define GPUREC_DRIFT_TEXT_NUMBERS_H

#include "drift/text/line.h"
#include "model/values.h"

/* The share of itself by which a sum may move when it is added up in another order. */
#define REORDERED_SUM_SPREAD 1e-4

/* A number may move by `absolute`, plus `relative` times its magnitude. */
typedef struct {
    double relative, absolute;
} Tolerance;

static inline bool tolerance_is_set(Tolerance tolerance) {
    return tolerance.relative > 0 || tolerance.absolute > 0;
}

/* Never where either is nan or inf. */
bool tolerance_covers(Tolerance tolerance, double a, double b);
/* The same for tokens. A word is never within a tolerance, and nor is a hexadecimal number. */
bool numbers_within(const Token *a, const Token *b, Tolerance tolerance);

/* A number, nan or inf. */
bool token_is_numeric(const Token *token);
/* Whether it is written with a point or an exponent. */
bool number_is_fraction(const Token *token);
/* Whether it has so many digits that a measurement would not repeat them. */
bool number_is_precise(const Token *number);

/* Whether chance may explain it: they are as close as the same sum, added up in another order. */
bool differ_by_rounding(const Token *a, const Token *b);

/* The size of the change between the numbers that two lines have at `index`. */
Size size_of_change(const Line *before, const Line *after, guint index);

#endif
