/* What the report's pages share. reports/ holds their shell and style. Each function appends to a
 * page, and borrows its arguments. */
#ifndef GPUREC_RENDER_REPORT_PARTS_H
#define GPUREC_RENDER_REPORT_PARTS_H

#include "render/markup.h"
#include "render/report.h"

/* parts.c */

/* The shell up to the page's own content, and the rest of it. The caller frees the page. */
GString *page_begin(const char *title);
char *page_end(GString *page, const Overview *overview);

/* A sign that tells the state without colour. */
const char *standing_sign(const Standing *standing);
#define THIN_WORDS "same in part"

/* The index after the standings from `first` on that tell one story, on different models. */
guint end_of_alike(const GPtrArray *standings, guint first);

/* What the table's `column` holds from runs before the model's latest, as in "3 lessons from
 * earlier runs, 2 with another driver or toolkit"; NULL if nothing. The caller frees it. */
char *earlier_runs_text(const Overview *overview, guint column);

/* The state as a sign and a word. */
void html_badge(GString *out, State state);
/* The same, with the size of its drift. */
void html_standing_badge(GString *out, const Standing *standing);
/* Its class in the style, and its value in the index's filter. Never freed. */
const char *standing_class(const Standing *standing);

/* The start tag of a link to a cell's or a lesson's page. `from_index` says where the link stands.
 */
void html_cell_link(GString *out, const Standing *standing, bool from_index);
void html_lesson_link(GString *out, const char *lesson, bool from_index);

/* A command with a button that copies it. */
void html_command(GString *out, const char *command);
/* Says where the commands are to be run. */
void html_command_help(GString *out, const Overview *overview, bool from_index);

/* The start of a box that scrolls sideways. */
void html_scroll_box(GString *out, const char *label);

/* "100,000". The caller frees it. */
char *count_text(gint64 count);

/* answer.c: what happened, in a few sentences, and what a reviewer can do about it. */
void html_answer(GString *out, const CellView *cell);
void html_choices(GString *out, const Overview *overview, const CellView *cell);

/* exhibits.c: `old` and `new` name the two sides. */
void html_exhibits(GString *out, const GPtrArray *exhibits, const char *old, const char *new);

/* output.c: with its diagnostics, and beside the baseline's; or alone. */
void html_output(GString *out, const CellView *cell);
void html_plain_output(GString *out, const CellView *cell);

/* plot.c: each of the lesson's series by night, with changes of source, toolkit and driver marked.
 */
void html_plots(GString *out, const LessonView *lesson, const CellView *cell);

#endif
