/* What the report's pages share. reports/ holds their shell and style. */
#ifndef GPUREC_RENDER_REPORT_PARTS_H
#define GPUREC_RENDER_REPORT_PARTS_H

#include "render/markup.h"
#include "render/report.h"

/* The shell up to the page's own content, and the rest of it. The caller frees the page. */
GString *page_begin(const char *title);
char *page_end(GString *page, const Overview *overview);

/* A sign that tells the state without colour. */
const char *state_sign(State state);
#define DOUBT_SIGN "!"

/* The state as a sign and a word. */
void html_badge(GString *out, State state);
/* The same, with the size of its drift. */
void html_standing_badge(GString *out, const Standing *standing);

/* The start tag of a link to the cell's page. `from_index` says where the link stands. */
void html_cell_link(GString *out, const Standing *standing, bool from_index);

/* A command with a button that copies it. */
void html_command(GString *out, const char *command);

/* The timeline's most telling series, with changes of source, toolkit and driver marked. */
void html_plots(GString *out, const Timeline *timeline, const GPtrArray *findings);

#endif
