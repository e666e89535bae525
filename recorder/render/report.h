/* The report's files, as text. Returned strings belong to the caller. */
#ifndef GPUREC_RENDER_REPORT_H
#define GPUREC_RENDER_REPORT_H

#include "model/overview.h"

/* The folder of the cells' pages, beside index.html. */
#define REPORT_CELLS "cells"

char *report_index_html(const Overview *overview);
char *report_markdown(const Overview *overview);
char *report_junit(const Overview *overview);

/* The page of one cell, which lies in `row` of the matrix. */
char *report_cell_html(const Overview *overview, guint row, const Standing *standing,
                       const Timeline *timeline);

/* Its file name: the same from report to report, and safe in a path or a link. */
char *report_cell_name(const Standing *standing);

/* Whether a file's name, and its content, are those of such a page. */
bool report_is_cell_name(const char *name);
bool report_is_page(GBytes *content);

#endif
