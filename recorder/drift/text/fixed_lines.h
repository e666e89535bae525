/* The lines that every run of a baseline has, which are compared by position, and what was learned
 * of each. That takes two bytes a token and about two a line; the text stays in the outputs.
 *
 * Learn them once, and then open the template of one line at a time. */
#ifndef GPUREC_DRIFT_TEXT_FIXED_LINES_H
#define GPUREC_DRIFT_TEXT_FIXED_LINES_H

#include "drift/text/line_list.h"
#include "drift/text/line_template.h"

typedef struct {
    GPtrArray *runs; /* LineList */
    guint count;     /* of lines in each */
    LineTraits *traits;
    GArray *fields;           /* Field: those of all lines, one line after another */
    PackedList *field_starts; /* for each line, and for the end */
} FixedLines;

/* Takes `runs`: LineLists of one length, or none. */
FixedLines *fixed_lines_learn(GPtrArray *runs);
void fixed_lines_free(FixedLines *lines);

/* The caller clears it. What is changed in its fields and traits is kept. */
LineTemplate fixed_line_open(const FixedLines *lines, guint index);

/* These need no template, and so read no text. */
Place fixed_line_place(const FixedLines *lines, guint index); /* in the first run */
guint fixed_line_first_field(const FixedLines *lines, guint index);
guint fixed_line_field_count(const FixedLines *lines, guint index);
Field *fixed_line_fields(const FixedLines *lines, guint index);

#endif
