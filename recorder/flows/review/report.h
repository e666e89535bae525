/* Writing the report's files. */
#ifndef GPUREC_FLOWS_REVIEW_REPORT_H
#define GPUREC_FLOWS_REVIEW_REPORT_H

#include "flows/review/overview.h"

/* Writes index.html, summary.md, junit.xml a page for each lesson, a page and a transcript for each
 * of the Cells, and a bundle of the open results into `folder`. It removes those that only an
 * earlier report had. Other files there are left alone. */
bool report_write(const Workspace *workspace, const GPtrArray *cells, const Overview *overview,
                  const char *folder, GError **error);

#endif
