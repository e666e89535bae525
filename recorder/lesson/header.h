/* A source's opening comment: its Build and Run lines, and its Verified stamps.
 *
 * What is built and hashed is the canonical text, which has no stamps, so that stamping a lesson
 * changes neither its identity nor a __LINE__. */
#ifndef GPUREC_LESSON_HEADER_H
#define GPUREC_LESSON_HEADER_H

#include <glib.h>
#include <stdbool.h>

/* Owns its fields. */
typedef struct {
    GBytes *canonical; /* the source with LF, no BOM and no stamps; an uncounted NUL follows */
    char *build, *run; /* as typed, with continuation lines joined; or NULL */
    GPtrArray *stamps; /* char *: each stamp on one line, with single spaces */
    int stamp_after_line, stamp_lines;
} Header;

/* Any bytes will do. The caller frees the Header. */
Header *header_read(GBytes *source);
void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

/* The source with these stamps (char *) in place of its own. Every other byte stays, and so does
 * its canonical form. The caller frees it. */
GBytes *header_restamp(GBytes *source, const GPtrArray *stamps);

/* The text with LF and no BOM; an uncounted NUL follows. The caller frees it. */
GBytes *text_normalized(GBytes *text);

/* One line of a text that is borrowed. The first line starts after any BOM. */
typedef struct {
    const char *start;
    size_t length; /* without the line's ending */
    size_t size;   /* with it */
} TextLine;

/* The caller frees the array of TextLine. */
GArray *text_lines(GBytes *text);

/* LF, CRLF or CR; LF for NULL and for a last line that has none. */
const char *text_line_ending(const TextLine *line);

#endif
