/* Lines on stdout, with colour where it is a terminal and NO_COLOR is not set. */
#ifndef GPUREC_RENDER_TERMINAL_H
#define GPUREC_RENDER_TERMINAL_H

#include <glib.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_FAINT, STYLE_REMOVED, STYLE_ADDED } Style;

/* The escape sequence that turns the style on, or "" where there is no colour. STYLE_PLAIN's turns
 * any other off. Never freed. */
const char *paint(Style style);

/* Prints one line, whatever control characters the arguments hold. */
void print_line(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
