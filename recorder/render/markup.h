/* A printf for the report's HTML and XML, which keeps users' text from becoming markup. Put tags
 * in the format, and all that a user or a lesson wrote in the arguments:
 *
 *     markup(out, "<td title=\"%s\">%u</td>", result->lesson, count);
 *
 * The caller owns `out`, and calls this once for each piece of the page. */
#ifndef GPUREC_RENDER_MARKUP_H
#define GPUREC_RENDER_MARKUP_H

#include <glib.h>

/* Appends `format` as it is, with %d and %u as numbers. Each %s is made printable and escaped, for
 * use as content or in a quoted attribute. Any other conversion, %% included, aborts. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
