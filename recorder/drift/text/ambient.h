/* Ambient text: what a line takes from the calendar, the clock or the machine. It can be the same
 * in all of a night's runs and differ on the next, in its form too: "59.6s" becomes "1m 00s".
 *
 * It is a second reading, for a line that doesn't fit token by token. Walk two lines to pair up
 * their ambient stretches, and the other tokens in which they differ:
 *
 *     AmbientWalk walk = ambient_walk(before, after);
 *     for (Piece piece; ambient_next_piece(&walk, &piece);) ...
 *
 * A walk borrows its lines. A long line is data, and has no ambient text. */
#ifndef GPUREC_DRIFT_TEXT_AMBIENT_H
#define GPUREC_DRIFT_TEXT_AMBIENT_H

#include "drift/text/line.h"

typedef enum {
    AMBIENT_NONE,
    AMBIENT_DATE,
    AMBIENT_MOMENT, /* too little to tell the day by: a weekday, a time of day or a zone */
    AMBIENT_DURATION,
    AMBIENT_RATE,
    AMBIENT_SENSOR,  /* a temperature, a power or a frequency, which a lesson may also compute */
    AMBIENT_MACHINE, /* its name, its load, its memory in use, its temporary files */
} Ambient;

/* A stretch of ambient text in both lines, or else one token of each. */
typedef struct {
    Ambient kind;
    Token before, after; /* only their places tell, where the piece is ambient */
} Piece;

typedef struct {
    const char *before, *after;
    guint before_at, after_at;
    bool uneven; /* the walk ended early, since the lines don't pair up */
} AmbientWalk;

bool line_has_ambient(Line *line);
Ambient ambient_at(Line *line, guint offset);

/* The line's text, with a run of one mark in place of each ambient stretch. NULL where it has
 * none. Borrowed. */
const char *ambient_blanked(Line *line);

/* Both lines must have ambient text. */
AmbientWalk ambient_walk(Line *before, Line *after);
bool ambient_next_piece(AmbientWalk *walk, Piece *piece);

#endif
