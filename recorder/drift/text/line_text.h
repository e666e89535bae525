/* The text of one line as the rules read it: printable, without colours, and with dates and what
 * lesson.json ignores hidden. Hiding changes no offset, so it lines up with the text that is shown.
 *
 * Printable text can be four times the size of the bytes. Only a short line keeps it; a long one
 * keeps enough to make any part of it again.
 *
 * Call line_text_init, read it with the functions below, then call line_text_clear. It holds a
 * reference to the output, and the strings that are returned are the caller's. */
#ifndef GPUREC_DRIFT_TEXT_LINE_TEXT_H
#define GPUREC_DRIFT_TEXT_LINE_TEXT_H

#include "base/bitset.h"

typedef struct {
    GBytes *output;
    const char *bytes; /* in `output`, with the newline */
    guint size;
    guint length; /* of the text, which has no newline */
    guint64 hash; /* of the text */
    bool has_dates, has_ignored;

    char *whole;             /* of a short line; else NULL, and the rest is used */
    GArray *checkpoints;     /* where decoding can start */
    Bitset *dates, *ignored; /* the hidden offsets; NULL where there are none */
} LineText;

/* `ignore` holds Patterns. Returns the whole text of a long line, which it had to make once, and
 * NULL for a short one. */
char *line_text_init(LineText *text, GBytes *output, guint start, guint end,
                     const GPtrArray *ignore);
void line_text_clear(LineText *text);

char *line_text_slice(const LineText *text, guint start, guint end);
/* The same with nothing hidden, for people. */
char *line_text_shown(const LineText *text, guint start, guint end);

/* HIDDEN_DATE or HIDDEN_IGNORED where the byte at this offset is hidden, else 0. */
char line_text_hidden_at(const LineText *text, guint at);

/* As strcmp. */
int line_text_compare(const LineText *a, const LineText *b);
bool line_text_equal(const LineText *a, const LineText *b);

/* About how many bytes of memory it takes. */
gsize line_text_footprint(const LineText *text);

#endif
