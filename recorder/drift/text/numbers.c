#include "drift/text/numbers.h"

#include "drift/values/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PRECISE_DIGITS = 3, LIST_REACH = 8, LEAST_LIST = 3, ERROR_LABEL_REACH = 5 };
/* An error that is itself made of rounding may grow or shrink this many times. */
enum { ERROR_ROOM = 8 };
/* A last digit that is worth more of its number than this can hide a real change. */
static const double coarse_digit = 0.05;

bool tolerance_covers(Tolerance tolerance, double a, double b) {
    if (!tolerance_is_set(tolerance) || !isfinite(a) || !isfinite(b))
        return false;
    /* In binary, 0.4 - 0.3 is a little over 0.1. */
    double magnitude = fmax(fabs(a), fabs(b));
    return fabs(a - b) <= tolerance.absolute * (1 + 1e-9) + tolerance.relative * magnitude;
}

static bool is_decimal(const Token *token) {
    return token->kind == TOKEN_NUMBER && !memchr(token->text, 'x', token->length);
}

bool numbers_within(const Token *a, const Token *b, Tolerance tolerance) {
    return tolerance_is_set(tolerance) && is_decimal(a) && is_decimal(b) &&
           tolerance_covers(tolerance, token_value(a), token_value(b));
}

bool token_is_numeric(const Token *token) {
    return token->kind == TOKEN_NUMBER || token_is_nonfinite(token);
}

bool number_is_fraction(const Token *token) {
    /* "12e4" may be a hash, but printf gives an exponent a sign. */
    return token_has_fraction(token) ||
           (is_decimal(token) && (memchr(token->text + 1, '-', token->length - 1) ||
                                  memchr(token->text + 1, '+', token->length - 1)));
}

bool number_is_precise(const Token *number) {
    return !is_decimal(number) ||
           fabs(token_value(number)) / token_step(number) > pow(10, PRECISE_DIGITS - 1) - 0.5;
}

static double last_digit(const Token *a, const Token *b) {
    return fmin(token_step(a), token_step(b));
}

static bool differ_in_last_digit(const Token *a, const Token *b) {
    return fabs(token_value(a) - token_value(b)) < 1.5 * last_digit(a, b);
}

bool differ_by_rounding(const Token *a, const Token *b) {
    return (number_is_fraction(a) || number_is_fraction(b)) &&
           (numbers_within(a, b, (Tolerance){.relative = REORDERED_SUM_SPREAD}) ||
            differ_in_last_digit(a, b));
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median magnitude of the fractions that it is listed among, or 0 where it stands alone. */
static double magnitude_of_list(const Line *line, guint index) {
    double magnitudes[2 * LIST_REACH];
    size_t count = 0;
    for (int side = -1; side <= 1; side += 2) {
        for (guint at = index + side, seen = 0; at < line->count && seen < LIST_REACH;
             at += side, seen++) {
            const Token *token = line_token(line, at);
            if (token->kind == TOKEN_WORD)
                break;
            if (number_is_fraction(token))
                magnitudes[count++] = fabs(token_value(token));
        }
    }
    qsort(magnitudes, count, sizeof *magnitudes, by_value);
    return count < LEAST_LIST || !isfinite(magnitudes[count - 1]) ? 0 : magnitudes[(count - 1) / 2];
}

/* As in "max error: 1.2e-07", which is all rounding, and so moves by much of itself. */
static bool is_rounding_error(const Line *line, guint index, double a, double b) {
    double least = fmin(fabs(a), fabs(b)), most = fmax(fabs(a), fabs(b));
    return most <= rounding_limit(TYPE_F32) && most <= ERROR_ROOM * least &&
           line_has_word(line, index - MIN(index, ERROR_LABEL_REACH), index,
                         " error err diff difference residual ");
}

Size size_of_change(const Line *before, const Line *after, guint index) {
    const Token *old = line_token(before, index), *new = line_token(after, index);
    if (!is_decimal(old) || !is_decimal(new) ||
        (!number_is_fraction(old) && !number_is_fraction(new)))
        return SIZE_LARGE;
    double a = token_value(old), b = token_value(new), step = last_digit(old, new);
    if (!isfinite(a) || !isfinite(b))
        return SIZE_LARGE;
    double limit = rounding_limit(TYPE_F32), magnitude = fmax(fabs(a), fabs(b));
    bool by_last_digit = differ_in_last_digit(old, new);
    if (fabs(a - b) <= limit * magnitude ||
        (by_last_digit && step <= fmax(limit, coarse_digit * magnitude)) ||
        fabs(a - b) <= limit * magnitude_of_list(before, index) ||
        is_rounding_error(before, index, a, b))
        return SIZE_ROUNDING;
    return by_last_digit ? SIZE_UNKNOWN : SIZE_LARGE;
}
