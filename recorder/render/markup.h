/* Writing HTML and XML in which users' text stays text. */
#ifndef GPUREC_RENDER_MARKUP_H
#define GPUREC_RENDER_MARKUP_H

#include <glib.h>

/* Appends `format` as it is, with %d and %u as numbers, and each %s made printable and escaped for
 * use as content or in a quoted attribute. It knows no other conversion. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
