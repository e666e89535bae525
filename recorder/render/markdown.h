/* Keeps users' text from becoming Markdown. The caller owns `out`. */
#ifndef GPUREC_RENDER_MARKDOWN_H
#define GPUREC_RENDER_MARKDOWN_H

#include <glib.h>

/* Appends `before` as it is, and then `text` so that it is neither markup nor a link. */
void markdown(GString *out, const char *before, const char *text);

#endif
