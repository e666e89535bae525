/* A page: what one run printed, split into lines and tokens. It owns all that it points to. */
#ifndef GPUREC_DRIFT_TEXT_PAGE_H
#define GPUREC_DRIFT_TEXT_PAGE_H

#include "base/pattern.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_MARK, TOKEN_DATE } TokenKind;

/* What a token's surroundings say that it is. */
typedef enum {
    MEASURE_NONE,
    MEASURE_TIME,
    MEASURE_TIME_UNIT,
    MEASURE_RATE,
    MEASURE_RATIO, /* a speed-up, a share of a peak, or a count of cycles */
    MEASURE_ADDRESS,
    MEASURE_FREE_MEMORY,
} Measure;

typedef struct Token {
    const char *text; /* not NUL-terminated */
    guint length;
    guint8 kind, measure;
    const struct Token *unit; /* the word that names a time's or a rate's unit, or NULL */
} Token;

typedef struct {
    const char *shown; /* printable */
    const char *text;  /* the same, with dates and ignored text overwritten */
    guint number;      /* from 1 */
    Token *tokens;
    guint count;
    guint64 skeleton; /* a hash of the tokens, with all numbers alike */
    guint64 wording;  /* a hash of the words alone */
    bool ignored;     /* wholly, by lesson.json */
} Line;

enum { OVERWRITTEN_DATE = '\x01', OVERWRITTEN_IGNORED = PATTERN_OVERWRITTEN };

typedef struct {
    char *shown, *text;
    GArray *tokens; /* Token */
    GArray *lines;  /* Line */
} Page;

/* `ignore` holds Patterns. */
Page *page_new(GBytes *output, const GPtrArray *ignore);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

bool token_equal(const Token *a, const Token *b);
/* Whether it is one of `words`, in any letter case; they are given as " one two three ". */
bool token_among(const Token *token, const char *words);
bool token_is_mark(const Token *token, const char *marks);
bool token_is_nonfinite(const Token *token);
bool token_has_fraction(const Token *token);
double token_value(const Token *token);
/* What a one in its last digit is worth. */
double token_step(const Token *number);

bool line_has_word(const Line *line, const char *words);
bool line_has_nonfinite(const Line *line);

#endif
