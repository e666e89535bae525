/* Some lines of one output, in some order, at one to three bytes a line.
 *
 * Make a list with line_list_new and fill it, or take an output's lines with line_list_except. A
 * list borrows its output. */
#ifndef GPUREC_DRIFT_TEXT_LINE_LIST_H
#define GPUREC_DRIFT_TEXT_LINE_LIST_H

#include "drift/text/output.h"

typedef struct {
    Output *output;
    guint count;
    PackedList *offsets;
} LineList;

LineList *line_list_new(Output *output);
/* As printed, less the lines whose offsets are in `skipped`, which may be NULL. */
LineList *line_list_except(Output *output, const Bitset *skipped);
void line_list_free(LineList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineList, line_list_free)

/* An array that owns the LineLists that are put in it. */
GPtrArray *line_lists_new(void);

void line_list_add(LineList *list, guint at);
Place line_list_place(const LineList *list, guint index);
/* A new reference. */
Line *line_list_line(const LineList *list, guint index);

#endif
