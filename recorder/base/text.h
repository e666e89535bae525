/* Turning users' bytes and gpurec's numbers into text. Returned strings belong to the caller. */
#ifndef GPUREC_BASE_TEXT_H
#define GPUREC_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 that can't steer a terminal or break XML: invalid bytes and control characters
 * other than tab and newline become \xNN, and CRLF becomes LF. A `size` of -1 means up to NUL. */
char *text_printable(const char *bytes, gssize size);
char *text_of_bytes(GBytes *bytes);
/* Printable, with a terminal's escape sequences dropped: a lesson's output as the rules read it. */
char *text_without_colours(GBytes *output);

enum { TEXT_WIDEST_CHARACTER = 4 }; /* in bytes, as UTF-8 or as \xNN */
/* The same, piece by piece: reads from `*position`, which it moves on, until the bytes end or `out`
 * has no room for one more character. Returns the length written, with no NUL after it. */
size_t text_decode(const char *bytes, size_t size, size_t *position, char *out, size_t room);
/* The position after the escape sequences, if any, that start at `at`. */
size_t text_skip_colours(const char *bytes, size_t size, size_t at);

/* Printable, with tabs and newlines as \xNN too: a name, whole and on one line. */
char *text_line(const char *text);

/* Printable, on one line, without surrounding space, and cut to `width` characters with "...". */
char *text_excerpt(const char *text, int width);
char *text_excerpt_part(const char *text, size_t size, int width);

/* A command as one would type it in a shell. */
char *text_command(const char *const *argv);

/* With this many digits, or all that stand before its point: "0.362", "45540". */
char *text_figure(double value, int digits);

/* "2.05 us", "13.4 ms" */
char *text_duration(double ns);

/* "2026-12-25T03:00:00Z", from microseconds since 1970. */
char *text_moment(gint64 microseconds);

/* A kernel's name as its source spells it, less return type and parameters. */
char *text_kernel_name(const char *mangled);

/* "" for one, else "s". */
const char *text_plural(gint64 count);

/* Formats, makes the result printable and writes it to stdout or to stderr. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void say_aside(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Compiles one of gpurec's own patterns on first use and keeps it in `*slot`. */
GRegex *text_regex(GRegex **slot, const char *pattern);

/* With such a pattern: whether it is found, and what its first group matches, or else NULL. */
bool text_matches(GRegex **slot, const char *pattern, const char *text);
char *text_capture(GRegex **slot, const char *pattern, const char *text);

#endif
