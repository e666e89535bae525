/* Tokens: the words, numbers and marks of a line, which are what the rules compare.
 *
 * Call token_next on a line's text until it returns false. Most callers want line.h, which does so
 * for them. A Token points into the text and owns nothing. */
#ifndef GPUREC_DRIFT_TEXT_TOKEN_H
#define GPUREC_DRIFT_TEXT_TOKEN_H

#include "base/pattern.h"

#include <glib.h>
#include <stdbool.h>

/* What stands in a line's text for each byte of a date, and of what lesson.json ignores. */
enum { HIDDEN_DATE = '\x01', HIDDEN_IGNORED = PATTERN_OVERWRITTEN };

typedef enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_MARK, TOKEN_DATE } TokenKind;

typedef struct {
    const char *text; /* not NUL-terminated: a little of what follows it may be read too */
    guint start;      /* in its line */
    guint length : 30;
    guint kind : 2;
} Token;

/* Reads the first token at or after `*at`, and moves `*at` past it. */
bool token_next(const char *text, guint *at, Token *token);

static inline guint token_end(const Token *token) {
    return token->start + token->length;
}

/* All dates are equal. */
bool token_equal(const Token *a, const Token *b);
guint64 token_hash(const Token *token, guint64 seed);

/* Whether it is one of `words`, in any letter case; they are given as " one two three ". */
bool token_among(const Token *token, const char *words);
bool token_is_mark(const Token *token, const char *marks);
bool token_is_nonfinite(const Token *token);
/* A word, but no nan, no name with a digit, which may be a hash, and no letters of a picture. */
bool token_is_prose(const Token *token);
bool token_has_fraction(const Token *token);
double token_value(const Token *token);
/* What a one in its last digit is worth. */
double token_step(const Token *number);

#endif
