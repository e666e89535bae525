/* A line of output, split into tokens. It knows nothing of where it was printed, so all lines with
 * the same bytes can share one.
 *
 * Get a Line from output.h, read its tokens by index, and drop it with line_unref.
 *
 * A long line holds only the tokens near the last one that was asked for. So a Token is valid only
 * until the same Line is asked for another that is not its neighbour: keep indexes, not pointers.
 */
#ifndef GPUREC_DRIFT_TEXT_LINE_H
#define GPUREC_DRIFT_TEXT_LINE_H

#include "drift/text/line_text.h"
#include "drift/text/token.h"

typedef struct {
    LineText text;
    guint count; /* of tokens */
    guint kinds; /* a bit for each TokenKind among them */
    guint references;
    Token *tokens;             /* all those of a short line; else NULL */
    struct Segments *segments; /* of a long line */

    guint64 format;  /* a hash of the tokens, with all numbers alike; set by line_cache.c */
    guint64 wording; /* a hash of the words alone; likewise */
    struct Reading *readings; /* of a short line, once measures.c has made them */
    char *blanked;            /* once ambient.c has made it */
} Line;

/* The line between two offsets of the output. `ignore` holds Patterns. */
Line *line_new(GBytes *output, guint start, guint end, const GPtrArray *ignore);
Line *line_ref(Line *line);
void line_unref(Line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Line, line_unref)

const Token *line_token_of_segment(const Line *line, guint index);

static inline const Token *line_token(const Line *line, guint index) {
    return line->segments ? line_token_of_segment(line, index) : &line->tokens[index];
}

/* The index of the last token that starts at or before this offset. The line must have one. */
guint line_token_at(const Line *line, guint offset);

/* Wholly, by lesson.json. */
bool line_is_ignored(const Line *line);

/* Whether any token from `start` up to `end` is among the words, as for token_among. */
bool line_has_word(const Line *line, guint start, guint end, const char *words);
bool line_has_kind(const Line *line, TokenKind kind);
bool line_has_nonfinite(const Line *line);

/* A hash of the tokens that are prose; 0 where none is. */
guint64 line_prose(const Line *line);

/* About how many bytes of memory it can come to take. */
gsize line_footprint(const Line *line);

#endif
